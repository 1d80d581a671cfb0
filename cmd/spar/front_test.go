package main

import (
	"encoding/json"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spar/spar/internal/dev/must"
)

func TestEachMemberOfAFrontPlaysInMatchAndServe(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	const evolve = "evolve othello --generations 3 --population 10 --trials 4 --depth 1 " +
		"--set objectives=differential,size --set delete-link=0.5 --json --out"
	var summary struct {
		Front struct{ Members []struct{ Agent string } }
	}
	must.Do(json.Unmarshal(must.Get(command(t, "spar", evolve, dir).Output()), &summary))
	var members []string
	for _, member := range summary.Front.Members {
		members = append(members, filepath.Join(dir, member.Agent))
	}
	if len(members) < 2 {
		t.Fatalf("the front is %v", members)
	}
	address := serve(t, "spar", members...)
	for _, member := range members {
		must.Get(command(t, "spar", "match othello --games 2", member, dir).Output())
		request := `{"game": "othello", "depth": 1, "agent": ` + string(must.Get(json.Marshal(member))) + "}"
		reply := must.Get(http.Post(address+"/api/v1/move", "application/json", strings.NewReader(request)))
		must.Do(reply.Body.Close())
		if reply.StatusCode != http.StatusOK {
			t.Errorf("%s in serve: %s", member, reply.Status)
		}
	}
}
