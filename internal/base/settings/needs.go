package settings

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A needs tag lists conditions between commas, all of which must hold for the setting to have an
// effect. A condition is one of these terms, or several joined by "or":
//
//	pretrain, no init            the setting is, or is not, other than 0, false or empty
//	model=mlp, inputs!=board     it has, or has not, that value; a list has it if every item does
//	steps>1                      its number is greater
//	explore!=explore-end         a value may be that of another setting
//	fame in opponents            the list has that item
//	several opponents            the list has two different items
//	a game with symmetries       one of the Facts holds
var comparison = regexp.MustCompile(`^([\w-]+)(=|!=|>)(.+)$`)

// Facts say what is true of the world around some settings.
type Facts map[string]bool

// The facts that a needs tag may name.
const (
	HasBoard      = "a game with a board"
	HasFeatures   = "a game with features"
	HasUnscaled   = "a game with unscaled features"
	HasSymmetries = "a game with symmetries"
	HasSolver     = "a game with a solver"
)

// Idle returns an error that says what would give a setting an effect, or nil if it has one.
// To switch off a part along with one that it needs is no mistake.
func (t Table) Idle(key string, facts Facts) error {
	f, err := t.find(key)
	if err != nil {
		return err
	}
	for _, terms := range f.conditions() {
		met, err := t.anyHolds(terms, facts)
		if err != nil {
			return err
		}
		allOff := f.isOff() && slices.ContainsFunc(terms, t.namesPartThatIsOff)
		if !met && !allOff {
			return fmt.Errorf("%s has no effect here: it needs %s", key, strings.Join(terms, " or "))
		}
	}
	return nil
}

// needsAt returns the conditions in the needs tags on the way to a field.
func needsAt(whole reflect.Type, index []int) (conditions []string) {
	for depth := range index {
		if needs := whole.FieldByIndex(index[:depth+1]).Tag.Get("needs"); needs != "" {
			conditions = append(conditions, strings.Split(needs, ",")...)
		}
	}
	for i := range conditions {
		conditions[i] = strings.TrimSpace(conditions[i])
	}
	return conditions
}

// conditions returns the terms of each condition.
func (f field) conditions() (all [][]string) {
	for _, condition := range f.needs {
		all = append(all, strings.Split(condition, " or "))
	}
	return all
}

// anyHolds reads every term, so that it finds a malformed one whatever the settings are.
func (t Table) anyHolds(terms []string, facts Facts) (met bool, err error) {
	for _, term := range terms {
		holds, err := t.holds(term, facts)
		if err != nil {
			return false, fmt.Errorf("needs %q: %w", term, err)
		}
		met = met || holds
	}
	return met, nil
}

func (t Table) namesPartThatIsOff(term string) bool {
	needed, err := t.find(strings.TrimSuffix(term, ">0"))
	return err == nil && needed.isOff()
}

func (t Table) holds(term string, facts Facts) (bool, error) {
	if slices.Contains([]string{HasBoard, HasFeatures, HasUnscaled, HasSymmetries, HasSolver}, term) {
		return facts[term], nil
	}
	if key, found := strings.CutPrefix(term, "no "); found {
		f, err := t.find(key)
		return err == nil && f.isOff(), err
	}
	if key, found := strings.CutPrefix(term, "several "); found {
		f, err := t.findList(key)
		return err == nil && len(f.distinct()) > 1, err
	}
	if item, key, found := strings.Cut(term, " in "); found {
		f, err := t.findList(key)
		if err != nil {
			return false, err
		}
		item, err = f.spell(item)
		return slices.Contains(f.distinct(), item), err
	}
	if parts := comparison.FindStringSubmatch(term); parts != nil {
		return t.compare(parts[1], parts[2], parts[3])
	}
	f, err := t.find(term)
	return err == nil && !f.isOff(), err
}

func (t Table) findList(key string) (field, error) {
	f, err := t.find(key)
	if err == nil && f.value.Kind() != reflect.Slice {
		err = fmt.Errorf("%s is not a list", key)
	}
	return f, err
}

func (t Table) compare(key, operator, value string) (bool, error) {
	f, err := t.find(key)
	if err != nil {
		return false, err
	}
	if other, err := t.find(value); err == nil && isNumber(f.value.Type()) && other.value.Type() == f.value.Type() {
		value = fmt.Sprint(other.value)
	}
	if operator == ">" {
		bound, err := strconv.ParseFloat(value, 64)
		if err != nil || !isNumber(f.value.Type()) {
			return false, errors.New("> takes a number on each side")
		}
		return asFloat(f.value) > bound, nil
	}
	value, err = f.spell(value)
	equal := slices.Equal(f.distinct(), []string{value})
	return equal == (operator == "="), err
}

// spell returns a value from a needs tag as distinct would write it, if the setting can have it.
func (f field) spell(text string) (string, error) {
	item := reflect.New(itemType(f.value.Type())).Elem()
	if err := convert(f.key, item, reflect.ValueOf(Typed(text))); err != nil {
		return "", err
	}
	return fmt.Sprint(item), f.checkWord(item)
}

func (f field) isOff() bool { return f.value.IsZero() || len(f.items()) == 0 }

// items returns the items of a list, or else the one value.
func (f field) items() (items []reflect.Value) {
	if f.value.Kind() != reflect.Slice {
		return []reflect.Value{f.value}
	}
	for _, item := range f.value.Seq2() {
		items = append(items, item)
	}
	return items
}

// distinct returns the items as text, each once.
func (f field) distinct() (texts []string) {
	for _, item := range f.items() {
		texts = append(texts, fmt.Sprint(item))
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

func asFloat(number reflect.Value) float64 { return number.Convert(reflect.TypeFor[float64]()).Float() }
