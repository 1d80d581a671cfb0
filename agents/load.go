package agents

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/suggest"
	"github.com/spar/spar/internal/formats/goneat"
	"github.com/spar/spar/internal/formats/league"
	"github.com/spar/spar/internal/play/engines"
	"github.com/spar/spar/models"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/search"
)

// Catalog gives names to a program's own agents, beside random, wpc and mcts. A nil Catalog has none.
type Catalog map[string]func(*games.Game) (Agent, error)

var builtIn = Catalog{
	"random": func(*games.Game) (Agent, error) { return Agent{Player: opponents.Random}, nil },
	"wpc":    func(game *games.Game) (Agent, error) { return Agent{Evaluator: opponents.WPC(game)}, nil },
	"mcts": func(*games.Game) (Agent, error) {
		return Agent{Evaluator: search.Playouts{}, Options: search.Options{Search: search.MCTS}}, nil
	},
}

// AllowEngine adds an outside engine to the catalog, if spec names one as "gtp:COMMAND",
// "nboard:COMMAND", "uci:COMMAND" or "pipe:COMMAND". Load starts no other, so pass only what the user has named.
func (c *Catalog) AllowEngine(spec string) {
	if name, _ := names.Split(spec); engines.Is(name) {
		if *c == nil {
			*c = Catalog{}
		}
		(*c)[name] = func(game *games.Game) (a Agent, err error) {
			a.engine, err = engines.Find(game, name)
			return a, err
		}
	}
}

func (c Catalog) all() Catalog {
	all := maps.Clone(builtIn)
	maps.Copy(all, c)
	return all
}

// Load returns the agent that spec names: one in the catalog, an agent file, or a run folder's
// champion, followed by any options, as in "wpc,depth=4,second-best=0.05". Those win over the
// defaults, and the defaults that are not zero win over the agent's own.
func (c Catalog) Load(game *games.Game, spec string, defaults search.Options) (*Agent, error) {
	name, options := names.Split(spec)
	agent, err := c.find(game, name)
	if err != nil {
		return nil, err
	}
	agent.Name, agent.Spec = spec, spec
	agent.Epsilon = cmp.Or(defaults.Epsilon, agent.Epsilon)
	if agent.hasDepth() {
		agent.Depth = defaults.Depth
	}
	if agent.Searches() {
		agent.SecondBest = cmp.Or(defaults.SecondBest, agent.SecondBest)
	}
	if err := (loading{agent, game}).apply(options); err != nil {
		return nil, fmt.Errorf("agent %q: %w", name, err)
	}
	return agent, nil
}

// File returns the file that holds the agent with a name, or "" if the name is not a path.
func (c Catalog) File(name string) string {
	if c.all()[name] != nil || engines.Is(name) {
		return ""
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return filepath.Join(name, "champion.json")
	}
	return name
}

func (c Catalog) find(game *games.Game, name string) (*Agent, error) {
	if create := c.all()[name]; create != nil {
		agent, err := create(game)
		if err == nil && !agent.isEngine() && agent.hasEvaluator() == (agent.Player != nil) {
			err = errIncomplete
		}
		if err != nil {
			return nil, fmt.Errorf("agent %q: %w", name, err)
		}
		agent.known, agent.prefersTree = name, agent.prefersTree || search.IsWide(game)
		agent.ownDepth = cmp.Or(agent.Depth, agent.ownDepth)
		agent.Depth = 0
		return &agent, nil
	}
	if engines.Is(name) {
		return nil, fmt.Errorf("%q is an outside engine, which starts only if it is named: to resume, give it again with --opponent", name)
	}

	path := c.File(name)
	agent, err := readFile(game, path)
	switch {
	case err == nil:
		return agent, nil
	case !errors.Is(err, fs.ErrNotExist):
		return nil, &FileError{path, err}
	case strings.Contains(name, ","):
		return nil, fmt.Errorf("there is no agent %q: name one at a time, and write an option as ,key=value: %w", name, fs.ErrNotExist)
	case path != name:
		return nil, fmt.Errorf("folder %q has no champion.json: name the folder of one run, and resume it if it is unfinished", name)
	case strings.ContainsAny(name, `./\`):
		return nil, fmt.Errorf("there is no agent file or run folder %q: %w", name, fs.ErrNotExist)
	default:
		return nil, fmt.Errorf("%w (or name an agent file or a run folder)", suggest.Unknown("agent", name, slices.Collect(maps.Keys(c.all()))))
	}
}

// FileError says that an agent file exists but cannot be used.
type FileError struct {
	Path string
	Err  error
}

func (e *FileError) Error() string { return fmt.Sprintf("agent file %q: %v", e.Path, e.Err) }

func (e *FileError) Unwrap() error { return e.Err }

func readFile(game *games.Game, path string) (*Agent, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	agent, err := Read(game, file)
	if err != nil {
		return nil, cmp.Or(scriptHint(file), err)
	}
	return agent, nil
}

// scriptHint returns an error that says how to run a file, if that looks like a program.
func scriptHint(file *os.File) error {
	var start [4]byte
	_, _ = file.ReadAt(start[:], 0) // a shorter file is no program
	runner, isScript := map[string]string{".py": "python3 ", ".js": "node ", ".rb": "ruby ", ".sh": "sh ", ".jl": "julia "}[filepath.Ext(file.Name())]
	if !isScript && string(start[:2]) != "#!" && string(start[:]) != "\x7fELF" {
		return nil
	}
	if runner == "" && filepath.Base(file.Name()) == file.Name() {
		runner = "./"
	}
	return fmt.Errorf("it is a program, and no agent file: to have it play, write %q", "pipe:"+runner+file.Name())
}

// maxForeignMegabytes is the largest file from another program.
const maxForeignMegabytes = 16

// Read reads an agent file, a goNEAT genome, or a player of the Othello League.
func Read(game *games.Game, r io.Reader) (*Agent, error) {
	source := bufio.NewReaderSize(files.TextReader(r), 1<<16)
	head, _ := source.Peek(source.Size()) // an error comes again when it is read
	isGenome := goneat.Is(head)
	if !isGenome && !league.Is(head) {
		model, err := models.Read(source)
		if err != nil {
			return nil, err
		}
		return FromModel(game, "agent", model)
	}
	text, err := files.ReadText(source, maxForeignMegabytes)
	if err != nil {
		return nil, err
	}
	if isGenome {
		return readGenome(game, text)
	}
	return readLeague(game, text)
}

func readLeague(game *games.Game, text []byte) (*Agent, error) {
	player, err := league.Parse(game, text)
	return &Agent{Name: "agent", ownDepth: 1, Evaluator: player, league: text}, err
}

func readGenome(game *games.Game, text []byte) (*Agent, error) {
	genome, err := goneat.Parse(text)
	if err != nil {
		return nil, err
	}
	model, err := genome.Model(game)
	if err != nil {
		return nil, err
	}
	return FromModel(game, "agent", model)
}
