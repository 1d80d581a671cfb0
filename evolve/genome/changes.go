package genome

import (
	"cmp"
	"fmt"
	"strings"
)

// Changes says how a child differs from a parent, as in "add node, add 2 links, change 31 weights".
func Changes(parent, child *Genome) string {
	var addedNodes, changedNodes, addedLinks, enabled, disabled, changedWeights int
	for _, node := range child.Nodes {
		switch i, had := parent.node(node.ID); {
		case !had:
			addedNodes++
		case parent.Nodes[i].Activation != node.Activation:
			changedNodes++
		}
	}
	for _, gene := range child.Genes {
		switch i, had := parent.gene(gene.Innovation); {
		case !had:
			addedLinks++
		case gene.Disabled && !parent.Genes[i].Disabled:
			disabled++
		case !gene.Disabled && parent.Genes[i].Disabled:
			enabled++
		case gene.Weight != parent.Genes[i].Weight:
			changedWeights++
		}
	}
	var changes []string
	note := func(verb string, count int, noun string) {
		switch {
		case count == 1:
			changes = append(changes, verb+" "+noun)
		case count > 1:
			changes = append(changes, fmt.Sprintf("%s %d %ss", verb, count, noun))
		}
	}
	note("add", addedNodes, "node")
	note("delete", len(parent.Nodes)+addedNodes-len(child.Nodes), "node")
	note("change", changedNodes, "activation")
	note("add", addedLinks, "link")
	note("delete", len(parent.Genes)+addedLinks-len(child.Genes), "link")
	note("enable", enabled, "link")
	note("disable", disabled, "link")
	note("change", changedWeights, "weight")
	return cmp.Or(strings.Join(changes, ", "), "none")
}
