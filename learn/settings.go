package learn

import (
	"slices"

	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/settings"
)

// Settings are those that every learner has. Package recipes gives good values.
type Settings struct {
	Seed    uint64  `toml:"seed" flag:"the N from which every random choice derives" comment:"The number from which every random choice of the run follows."`
	Budget  int     `toml:"budget" flag:"play at most N games, the play-off included" length:"true" range:"0 1e12" comment:"The games that the run may play, its play-off included; 0 sets no limit."`
	Time    float64 `toml:"time" flag:"limit the CPU time, on all cores together, to a TIME such as 30s" length:"true" unit:"seconds" range:"0 1e9" comment:"The seconds of CPU time that the run may take, its play-off included; 0 sets no limit. The run's config.toml then records the games that it played as its budget."`
	PlayOff int     `toml:"play-off" range:"0 10000000" comment:"The fresh games set aside to choose the champion, at most a tenth of a run. They also get what is left of the budget. With 0 the leader is the champion."`
	Init    string  `toml:"init" flag:"start from an earlier AGENT" names:"agent" comment:"An agent file or run folder to start from, in place of random weights."`

	Inputs        string `toml:"inputs" flag:"the KIND of inputs that the model sees: board, features or both" oneof:"board features both" comment:"What the model sees: board, features, or both as far as the game has them."`
	Encoding      string `toml:"encoding" needs:"inputs!=features, a game with a board" oneof:"planes signed sliding" comment:"planes: an input for each cell, kind of piece and owner. signed: one for each cell. sliding: planes, and a window for evolve's sliding nodes."`
	Symmetric     bool   `toml:"symmetric" needs:"inputs!=features, a game with symmetries" comment:"Whether the model gives the same value to a board and its mirror images."`
	ScaleFeatures bool   `toml:"scale-features" needs:"inputs!=board, no init, a game with unscaled features" comment:"Whether a feature that the game gives no scale gets one from random games, instead of 1."`

	Depth      int      `toml:"depth" flag:"search N plies, in training and as the champion" range:"1 64" comment:"The plies that the champion searches, and its opponents unless their options differ."`
	SecondBest float64  `toml:"second-best" range:"0 1" comment:"The chance that either side plays its second-best move."`
	Epsilon    float64  `toml:"epsilon" range:"0 1" comment:"The chance that either side plays a random move."`
	Opponents  []string `toml:"opponents" flag:"train against AGENT" names:"agent" comment:"The agents to play, in turn. They may include self, fame (earlier leaders) and population (the present generation). Naming one twice doubles its share."`
	Openings   []string `toml:"openings" flag:"begin training games at start, after random:N plies, or at the lines of a FILE" names:"openings" comment:"Where games begin, in turn: start, random, random:N or a file."`
	HoldOut    bool     `toml:"hold-out" comment:"Whether the unseen openings are left out of files of openings and games. Without that, the run's test is not called unseen."`
	MaxPlies   int      `toml:"max-plies" range:"0 10000" comment:"The length at which a game is drawn; 0 keeps the game's own."`
	Fame       int      `toml:"fame" needs:"fame in opponents" range:"1 1000" comment:"The earlier leaders that the hall of fame keeps, if it is among the opponents."`
	FameEvery  int      `toml:"fame-every" needs:"fame in opponents" range:"1 10000000" comment:"The generations or rounds after which the leader joins the hall of fame."`
	Yardstick  string   `toml:"yardstick" names:"agent" comment:"The agent that progress is measured against, in games that teach nothing."`
}

// Defaults returns settings for a new learner to begin with.
func Defaults() Settings {
	return Settings{
		Seed: 1, Budget: 40_000, PlayOff: 4000,
		Inputs: "both", Encoding: "planes", ScaleFeatures: true,
		Depth: 2, Opponents: []string{"wpc", "wpc", "wpc", "random"}, Openings: []string{"random"}, HoldOut: true,
		Fame: 10, FameEvery: 10, Yardstick: "wpc",
	}
}

// Shared returns s. Through it, a struct that embeds Settings has that part of a [Learner].
func (s *Settings) Shared() *Settings { return s }

// ReadsGames reports whether a learner's settings name a file of openings or of game records.
func ReadsGames(learner Learner) bool {
	return slices.ContainsFunc(settings.Of(learner).Names(), func(name settings.Name) bool {
		return name.Of == "records" || name.Of == "openings" && names.IsOpeningsFile(*name.Text)
	})
}

// The Opponents that come from the run itself.
const (
	Self = "self" // its leading model
	Fame = "fame" // one from the hall of fame, or Self while that is empty
	// Peers are drawn from the candidates of the present step, anew for each pair of games.
	Peers = "population"
)
