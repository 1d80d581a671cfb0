// Package migrate upgrades what earlier releases stored, as it is opened. No other package knows an old format of a run.
package migrate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spar/spar/internal/base/settings"
)

// Format is the version of a run folder. A change that older versions would misread raises it.
//
//   - 2 keeps the state of the loop apart from the learner's, in the checkpoint.
//   - 3 names the algorithm in config.toml, and gives each algorithm and each fitter a state of its own.
const Format = 3

// FormatKey marks a config file as a run's own, which gives every setting.
const FormatKey = "run-format"

// sharedKeys are in the config.toml of every run, by which one is known that has no FormatKey.
var sharedKeys = strings.Fields(`seed budget play-off init inputs encoding symmetric depth second-best epsilon
	opponents openings max-plies fame fame-every yardstick`)

// Config upgrades the settings of a config file, and reports whether they are a run's own.
func Config(layer settings.Layer) (ofRun bool, err error) {
	if layer[FormatKey] != nil {
		format := fmt.Sprint(layer[FormatKey])
		delete(layer, FormatKey)
		if format != strconv.Itoa(Format) {
			return false, fmt.Errorf("its %s is %.20s, and this Spar reads %d: upgrade Spar", FormatKey, format, Format)
		}
		return true, nil
	}
	if slices.ContainsFunc(sharedKeys, func(key string) bool { return layer[key] == nil }) {
		return false, nil
	}
	old := oldSettings{}
	for key, value := range layer {
		old[key] = fmt.Sprint(value)
	}
	for key, value := range old.added() {
		if layer[key] == nil {
			layer[key] = value
		}
	}
	if old.hadNoPlayOff() {
		layer["play-off"] = 0
	}
	return true, nil
}

// Settings upgrades those in a checkpoint of format 1 or 2. It reports whether the run may have trained on unseen openings.
func Settings(list []settings.Setting) (sawUnseen bool) {
	old := oldSettings{}
	for _, s := range list {
		old[s.Key] = s.Value
	}
	for i, s := range list {
		if s.Key == "play-off" && old.hadNoPlayOff() {
			list[i].Value = "0"
		}
		if s.Key == "activation" && old.isEvolve() && !s.IsList {
			list[i].Value = "[" + s.Value + "]"
		}
	}
	return old.readsGames()
}

// oldSettings are those of a run of format 1 or 2, as text.
type oldSettings map[string]string

func (old oldSettings) isEvolve() bool { return old["species-stagnation"] != "" }
func (old oldSettings) isTrain() bool  { return old["teacher-epochs"] != "" }
func (old oldSettings) isCMAES() bool  { return old["sigma"] != "" && old["covariance"] != "" }

// added returns the settings that came later, each with the value that the run had in effect.
func (old oldSettings) added() settings.Layer {
	added := settings.Layer{"scale-features": false, "hold-out": !old.readsGames()}
	switch {
	case old.isEvolve():
		maps.Copy(added, settings.Layer{
			"algorithm": "neat", "incumbent": false, "prune-node": 0, "growth": true, "speciation": true, "substrate": "none",
			"founders": "minimal", "founder-nodes": 10, "inherit-disabled": 0, "keep-weights": 0, "replace-weight": 0,
			"change-activation": 0, "species-mating": 0,
		})
		if cmp.Or(old["fit-steps"], "0") != "0" {
			added["algorithm"] = "lamarck"
		}
	case old.isTrain() && old["model"] == "pattern":
		added["algorithm"] = "td"
	case old.isTrain() && old["teacher-features"] != "[]":
		added["algorithm"] = "garcia"
	case old.isTrain():
		added["algorithm"] = "dqn"
	case old.isCMAES():
		added["active"] = false
	}
	return added
}

// hadNoPlayOff reports whether the run ended with one finalist, and so set no games aside.
func (old oldSettings) hadNoPlayOff() bool {
	return old["init"] == "" && (old.isCMAES() || old.isTrain() && old["model"] == "pattern")
}

// readsGames reports whether the run learned from a file of games or openings, of which it held nothing out.
func (old oldSettings) readsGames() bool {
	return strings.Contains(old["openings"]+old["pretrain"], "inputs/")
}
