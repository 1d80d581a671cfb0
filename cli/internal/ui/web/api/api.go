// Package api answers the requests of docs/api.md, for a server and for a web worker alike. Each request
// has all the moves of its game, so nothing is kept between two.
package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/suggest"
)

// Version stays the same for as long as requests and replies only gain keys.
const Version = 1

// UsualPatience is as long as a person will wait for a move.
const UsualPatience = 10 * time.Second

// The agents that come with Spar.
const (
	counter = "wpc"
	sampler = "mcts"
	chance  = "random"
)

// Standard names the agents that every site offers, after its own.
var Standard = []string{counter, sampler, chance}

// Offer is all that a request can name.
type Offer struct {
	Games []*games.Game
	// Agents returns those of a game, of which there is at least one. A run's champion joins them when the run finishes.
	Agents func(*games.Game) []*agents.Agent
	Runs   []string // folders of runs and of studies

	Patience time.Duration // the longest that a request searches, or waits for its turn to
	Searches int           // the most at once
}

// Service answers requests, several at once.
type Service struct {
	offer     Offer
	searching chan struct{}

	mutex    sync.Mutex
	versions map[string]version // by game and name
}

// New returns the service for an offer.
func New(offer Offer) *Service {
	return &Service{offer: offer, searching: make(chan struct{}, offer.Searches), versions: map[string]version{}}
}

type handler func(s *Service, ctx context.Context, body []byte) ([]byte, error)

var handlers = map[string]handler{
	"site":     inJSON((*Service).site),
	"position": inJSON((*Service).position),
	"move":     inJSON((*Service).move),
	"values":   inJSON((*Service).values),
	"review":   inJSON((*Service).review),
	"explain":  inJSON((*Service).explain),
	"record":   inJSON((*Service).record),
	"open":     inJSON((*Service).open),
}

// Answer returns the reply to the request of some name. Both are JSON.
func (s *Service) Answer(ctx context.Context, name string, body []byte) ([]byte, error) {
	handle := handlers[name]
	if handle == nil {
		return nil, suggest.Unknown("request", name, slices.Collect(maps.Keys(handlers)))
	}
	return handle(s, ctx, body)
}

func inJSON[Request, Reply any](answer func(*Service, context.Context, Request) (Reply, error)) handler {
	return func(s *Service, ctx context.Context, body []byte) ([]byte, error) {
		var asked Request
		if err := decode(body, &asked); err != nil {
			return nil, fmt.Errorf("bad request: %w", err)
		}
		reply, err := answer(s, ctx, asked)
		if err != nil {
			return nil, err
		}
		return json.Marshal(reply)
	}
}

// decode refuses a key that the request does not have. An empty body has no keys.
func decode[Request any](body []byte, asked *Request) error {
	if len(body) == 0 {
		return nil
	}
	if err := json.Unmarshal(body, asked); err != nil {
		return files.Reword(body, err)
	}
	strict := json.NewDecoder(bytes.NewReader(body))
	strict.DisallowUnknownFields()
	if err := strict.Decode(asked); err != nil {
		return errors.New(strings.Replace(err.Error(), "json: unknown field", "it takes no key", 1))
	}
	return nil
}

// ErrBusy says that the same request may succeed later.
var ErrBusy = errors.New("too many searches are going on: try again")

// Failure returns the reply that stands for an error.
func Failure(err error) []byte {
	failure := struct {
		Error string `json:"error"`
		Legal *int   `json:"legal,omitempty"`
		Busy  bool   `json:"busy,omitempty"`
	}{Error: err.Error(), Busy: errors.Is(err, ErrBusy)}
	if illegal, is := errors.AsType[illegalAt](err); is {
		failure.Legal = &illegal.plies
	}
	reply, _ := json.Marshal(failure) // it holds nothing that JSON cannot
	return reply
}
