package agents

import (
	"cmp"
	"fmt"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/play/engines"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

// packed is an agent as data. It has one of Known, Model and League.
type packed struct {
	Name string
	search.Options
	Known  string // its name in the catalog
	Model  *models.Model
	League []byte
	Extra  extraOptions
}

var packer codec[packed]

// Pack returns all that [Catalog.Unpack] needs to make the same agent on another machine.
func (a *Agent) Pack() ([]byte, error) { return a.pack(a.Model) }

// PackWithoutModel is Pack for a model that travels apart, to [Catalog.UnpackWithModel].
func (a *Agent) PackWithoutModel() ([]byte, error) { return a.pack(nil) }

func (a *Agent) pack(model *models.Model) ([]byte, error) {
	if a.isEngine() {
		return nil, fmt.Errorf("%q is an outside engine, which runs only on this machine", a.Name)
	}
	p := packed{Name: a.Name, Options: a.Options, Known: a.known, Model: model, League: a.league, Extra: a.extra}
	if p.Known == "" && a.Model == nil && p.League == nil {
		return nil, fmt.Errorf("%q has neither a model nor a name in a catalog", a.Name)
	}
	return packer.marshal(p)
}

// Unpack returns an agent that was packed. Whatever the data, it opens no file that they name, and starts no engine.
func (c Catalog) Unpack(game *games.Game, data []byte) (*Agent, error) {
	return c.UnpackWithModel(game, data, nil)
}

// UnpackWithModel is Unpack for an agent whose model has travelled apart.
func (c Catalog) UnpackWithModel(game *games.Game, data []byte, model *models.Model) (a *Agent, err error) {
	p, err := packer.unmarshal(data)
	if err != nil {
		return nil, err
	}
	p.Model = cmp.Or(model, p.Model)
	switch {
	case p.Model != nil && p.Known == "":
		a, err = FromModel(game, p.Name, p.Model)
	case p.League != nil:
		a, err = readLeague(game, p.League)
	case c.all()[p.Known] == nil || engines.Is(p.Known):
		err = fmt.Errorf("this program has no agent %.80q", p.Known)
	default:
		a, err = c.find(game, p.Known)
	}
	if err == nil && p.Extra.Book != nil {
		err = p.Extra.Book.Open(game)
	}
	if err != nil {
		return nil, err
	}
	p.Table = min(max(p.Table, 0), search.MaxTable)
	p.Threads = min(p.Threads, search.MaxThreads)
	a.Name, a.Options, a.extra = p.Name, p.Options, p.Extra
	if err := (loading{a, game}).ready(); err != nil {
		return nil, err
	}
	return a, nil
}
