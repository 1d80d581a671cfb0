//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/builtin"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/formats/records"
)

const examples = "../../examples/python"

// python returns an interpreter that has NumPy.
func python(t *testing.T) string {
	var err error
	for _, program := range []string{"/usr/bin/python3", "python3"} {
		if err = exec.CommandContext(t.Context(), program, "-c", "import numpy").Run(); err == nil {
			return program
		}
	}
	must.Have(t, "Python with NumPy", err)
	return ""
}

func decode[T any](text []byte) (value T) {
	must.Do(json.Unmarshal(text, &value))
	return value
}

// oneOfEach has each built-in game in a size that is quick to play, and one whose planes take three words.
func oneOfEach() (all []*games.Game) {
	for name := range strings.FieldsSeq("othello othello-10 checkers chess hex-13 breakthrough-6 kalah amazons-6 draughts") {
		all = append(all, games.Find(builtin.Games, name))
	}
	return all
}

func TestADataSetHoldsWhatTheEvaluatorSaw(t *testing.T) {
	const dump = `import json, sys, numpy
print(json.dumps([{k: v.tolist() for k, v in numpy.load(path).items() if k != "value"} for path in sys.argv[1:]]))`
	program, dir := python(t), t.TempDir()
	var paths []string
	for _, game := range oneOfEach() {
		path := filepath.Join(dir, game.Name())
		output(t, "match "+game.Name()+" random random --games 1 --record", path+".txt")
		output(t, "dataset --unseen "+game.Name(), path+".txt", "--out", path+".npz")
		paths = append(paths, path+".npz")
	}
	type arrays struct {
		Planes       [][][]int
		Features     [][]float32
		FeatureNames []string `json:"feature_names"`
		Ply, Outcome []int
	}
	sets := decode[[]arrays](must.Get(command(t, program, "-B -c", append([]string{dump}, paths...)...).Output()))
	for i, game := range oneOfEach() {
		for record, err := range records.ReadFile(t.Context(), game, filepath.Join(dir, game.Name()+".txt")) {
			must.Do(err)
			c, set := game.NewCursor(), sets[i]
			for ply, m := range record.Moves {
				view := c.Here().At(0)
				outcome, _ := record.Result.For(c.Turn())
				isRight := set.Ply[ply] == ply && set.Outcome[ply] == outcome && len(set.Ply) == len(record.Moves)
				for bit, cells := 0, len(game.Board().Cells); bit < game.Planes()*cells; bit++ {
					isRight = isRight && view.Has(bit/cells, bit%cells) == (set.Planes[ply][bit/cells][bit%cells] == 1)
				}
				for f, feature := range game.Features() {
					isRight = isRight && set.Features[ply][f] == view.Feature(f) && set.FeatureNames[f] == feature.Name
				}
				if !isRight {
					t.Fatalf("%s differs at ply %d", game.Name(), ply)
				}
				c.Push(m)
			}
		}
	}
}

func TestADataSetIsTheSameOnAnyWorkersAndKeepsToItsLimits(t *testing.T) {
	dir := t.TempDir()
	write := func(name, flags string) (struct{ Positions, Games int }, []byte) {
		printed := output(t, "dataset othello --depth 1 --epsilon 0.1 --games 300 --json "+flags+" --out", filepath.Join(dir, name))
		return decode[struct{ Positions, Games int }](printed), must.Get(os.ReadFile(filepath.Join(dir, name)))
	}
	all, one := write("one", "--workers 1 --openings start")
	if _, three := write("three", "--workers 3 --openings start"); !bytes.Equal(one, three) || all.Games != 300 {
		t.Errorf("its %d games depend on the workers", all.Games)
	}
	if distinct, _ := write("distinct", "--distinct --openings start"); distinct.Positions > all.Positions-300 {
		t.Errorf("%d of %d positions are distinct, though all games share the first", distinct.Positions, all.Positions)
	}
	if _, unseen := write("unseen", "--unseen --openings start"); bytes.Equal(one, unseen) {
		t.Error("no game was left out for its opening")
	}
	if said, _ := command(t, "spar", "dataset othello --games 1e8").CombinedOutput(); !bytes.Contains(said, []byte("past the limit of 8 GB")) {
		t.Errorf("it said %s", said)
	}
}

func TestTheExampleFitsANetworkThatSparComputesAlike(t *testing.T) {
	must.BeThorough(t, "it fits a network in Python")
	const value = `import json, sys, numpy as np
sys.path.insert(0, sys.argv[1])
import fit
agent, data = json.load(open(sys.argv[2])), np.load(sys.argv[3])
hidden, out = agent["mlp"]["layers"]
layers = [np.reshape(hidden["weights"], (-1, fit.HIDDEN)), hidden["biases"], np.reshape(out["weights"], (-1, 1)), out["biases"]]
scales = [feature["scale"] for feature in agent["inputs"]["features"]]
print(fit.forward(layers, np.hstack([data["planes"][-1].ravel(), data["features"][-1] / scales])[None])[1][0])`
	program, dir := python(t), t.TempDir()
	data, agent, line := filepath.Join(dir, "data.npz"), filepath.Join(dir, "agent.json"), filepath.Join(dir, "line.txt")
	output(t, "dataset othello --games 10000 --epsilon 0.1 --out", data)
	must.Get(command(t, program, "-B "+examples+"/fit.py othello", data, agent).Output())
	if match := decode[struct{ Score float64 }](output(t, "match othello --games 1000 --json", agent, "wpc")); match.Score < 0.75 {
		t.Errorf("it scores %v against wpc", match.Score)
	}
	must.Do(os.WriteFile(line, []byte("f5 d6 c3 d3 c4 f4 1-0"), 0o600))
	output(t, "dataset othello", line, "--out", data, "--force")
	theirs := decode[float64](must.Get(command(t, program, "-B -c", value, examples, agent, data).Output()))
	ours := decode[struct{ Static float64 }](output(t, "analyze othello --moves f5d6c3d3c4 --json", agent)).Static
	if math.Abs(ours-theirs) > 1e-5 {
		t.Errorf("Spar gives %v, and NumPy %v", ours, theirs)
	}
}

func TestTheExampleAgentPlaysEveryGame(t *testing.T) {
	must.BeThorough(t, "it starts Python for each game")
	agent := fmt.Sprintf("pipe:%s %s/agent.py", python(t), examples)
	for _, game := range oneOfEach() {
		if match := decode[struct{ Games int }](output(t, "match --games 2 --max-plies 120 --workers 1 --json", game.Name(), agent, "random")); match.Games != 2 {
			t.Errorf("%s has %d games", game.Name(), match.Games)
		}
	}
}

func TestFaultyAgentsForfeitAndLeaveTheOtherResultsAlone(t *testing.T) {
	dir := t.TempDir()
	scripts := map[string]string{
		"first":   `echo started >&2; sed -u 's/.*"moves":\[{\("move":"[^"]*"\).*/{\1}/'`,
		"crashes": "read request; echo sorry >&2; exit 3",
		"hangs":   "sleep 600",
		"cheats":  `while read request; do echo '{"move": "d4"}'; done`,
		"babbles": "while read request; do echo hello; done",
	}
	agent := func(name string) string {
		must.Do(os.WriteFile(filepath.Join(dir, name), []byte(scripts[name]), 0o600))
		timeout := map[bool]string{true: "200ms", false: "1m"}[name == "hangs"]
		return fmt.Sprintf("pipe:sh '%s',timeout=%s,name=%s", filepath.Join(dir, name), timeout, name)
	}
	const args = "tournament othello --games 2 --json wpc random"
	sound := decode[standings](output(t, args, agent("first")))
	all := decode[standings](output(t, args, agent("first"), agent("crashes"), agent("hangs"), agent("cheats"), agent("babbles")))
	for _, pairing := range sound.Pairings {
		if !slices.ContainsFunc(all.Pairings, func(other json.RawMessage) bool { return bytes.Equal(other, pairing) }) {
			t.Errorf("%s has changed", pairing)
		}
	}
	for _, s := range all.Standings {
		reason := map[string]string{"crashes": "sorry", "hangs": "flush", "cheats": "illegal move", "babbles": `"hello"`}[s.Agent]
		if reason == "" && s.Forfeits > 0 || reason != "" && (s.Forfeits != s.Losses || s.Forfeits < 6 || !strings.Contains(*s.FirstForfeit, reason)) {
			t.Errorf("got %+v", s)
		}
	}

	said, err := command(t, "spar", "match othello --games 6 --workers 1 wpc", agent("first")).CombinedOutput()
	if err != nil || bytes.Count(said, []byte("first: started")) != 1 {
		t.Errorf("one process should play all the games (%v): %s", err, said)
	}
	must.Fail(t, command(t, "spar", "match othello wpc", agent("cheats")).Run(), "exit status 1")
	said, _ = command(t, "spar", "tournament othello wpc missing.json "+examples+"/agent.py").CombinedOutput()
	if !bytes.Contains(said, []byte("missing.json")) || !bytes.Contains(said, []byte(`"pipe:python3 `)) {
		t.Errorf("it said %s", said)
	}
}

// standings has the keys of a tournament's JSON that these tests read.
type standings struct {
	Pairings  []json.RawMessage
	Standings []struct {
		Agent            string
		Losses, Forfeits int
		FirstForfeit     *string `json:"first_forfeit"`
	}
}
