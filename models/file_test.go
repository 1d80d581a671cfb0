package models_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/models"
)

func TestNullInPlaceOfAnyValueOfAnyModelIsDamage(t *testing.T) {
	const head = `{"format":1,"game":"othello","depth":2,
		"inputs":{"board":"signed","piece_values":[1],"features":[{"name":"mobility","scale":8}],"symmetric":true},`
	value := regexp.MustCompile(`[:,\[](\d+|true|"[a-z]+"[,}]|\[[\d,]+\])`)
	for _, body := range []string{
		`"graph":{"nodes":[{"bias":0,"activation":"linear"}],"links":[{"from":0,"to":1,"weight":1}]}}`,
		`"mlp":{"layers":[{"biases":[0],"weights":[1,2]}],"output":"tanh"}}`,
		`"tuples":{"phases":1,"tables":[{"placements":[[0],[63]],"weights":[0,1,2]}],"linear":[0,1],"output":"linear"}}`,
	} {
		text := head + body
		must.Get(models.Read(strings.NewReader(text)))
		for start := range len(text) {
			if found := value.FindStringSubmatchIndex(text[start:]); found != nil && found[0] == 0 {
				old := strings.TrimRight(text[start+1:start+found[3]], ",}")
				spoiled := text[:start+1] + "null" + text[start+1+len(old):]
				_, err := models.Read(strings.NewReader(spoiled))
				must.Fail(t, err, "damaged")
			}
		}
	}
}
