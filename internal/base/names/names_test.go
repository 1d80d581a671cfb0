package names

import "testing"

func TestOnlyTrailingPairsAreOptions(t *testing.T) {
	for spec, want := range map[string]string{
		"wpc,depth=4,second-best=0.05": "wpc",
		"wpc, depth = 4":               "wpc",
		`C:\my runs\a,b.json,depth=1`:  `C:\my runs\a,b.json`,
		"runs/a,seed=1/champion.json":  "runs/a,seed=1/champion.json",
	} {
		if name, _ := Split(spec); name != want {
			t.Errorf("the name in %q is %q, want %q", spec, name, want)
		}
	}
}
