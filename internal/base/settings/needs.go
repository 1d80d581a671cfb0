package settings

import (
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
var comparison = regexp.MustCompile(`^([a-z-]+)(=|!=|>)(.+)$`)

// Facts say what is true of the world around some settings.
type Facts map[string]bool

// Idle returns an error that says what would give a setting an effect, or nil if it has one.
// To switch off a part along with one that it needs is no mistake.
func (t Table) Idle(key string, facts Facts) error {
	f, err := t.find(key)
	if err != nil || f.tag.Get("needs") == "" {
		return err
	}
	for condition := range strings.SplitSeq(f.tag.Get("needs"), ", ") {
		terms := strings.Split(condition, " or ")
		met := slices.ContainsFunc(terms, func(term string) bool { return t.holds(term, facts) })
		allOff := f.isOff() && slices.ContainsFunc(terms, t.namesPartThatIsOff)
		if !met && !allOff {
			return fmt.Errorf("%s has no effect here: it needs %s", key, condition)
		}
	}
	return nil
}

func (t Table) namesPartThatIsOff(term string) bool {
	needed, err := t.find(strings.TrimSuffix(term, ">0"))
	return err == nil && needed.isOff()
}

func (t Table) holds(term string, facts Facts) bool {
	if fact, known := facts[term]; known {
		return fact
	}
	if key, found := strings.CutPrefix(term, "no "); found {
		return t.named(key).isOff()
	}
	if key, found := strings.CutPrefix(term, "several "); found {
		return len(t.named(key).distinct()) > 1
	}
	if item, key, found := strings.Cut(term, " in "); found {
		return slices.Contains(t.named(key).distinct(), item)
	}
	if parts := comparison.FindStringSubmatch(term); parts != nil {
		return t.compare(t.named(parts[1]), parts[2], parts[3])
	}
	return !t.named(term).isOff()
}

func (t Table) compare(f field, operator, value string) bool {
	if other, err := t.find(value); err == nil && f.value.CanFloat() {
		value = fmt.Sprint(other.value)
	}
	if operator == ">" {
		bound, _ := strconv.ParseFloat(value, 64)
		return asFloat(f.value) > bound
	}
	equal := slices.Equal(f.distinct(), []string{value})
	return equal == (operator == "=")
}

// named returns a setting that a tag names. An unknown one is a fault of the program, not of its user.
func (t Table) named(key string) field {
	f, err := t.find(key)
	if err != nil {
		panic(fmt.Sprintf("a needs tag of %v: %v", t.target.Type(), err))
	}
	return f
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
