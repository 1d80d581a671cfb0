package evolve

import (
	"math"
	"slices"

	"github.com/spar/spar/evolve/genome"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// Pedigree records how the members of a population were bred.
type Pedigree struct {
	Births     []learn.Ancestor // by ID, of the living and the Milestones, and of their lines through the fitter parent
	Born       int              // the IDs given out
	Pruned     int              // the length of Births when those of no line were last dropped
	Milestones []Milestone      // the leaders that the play-off may keep
}

// Milestone is a leader of the past.
type Milestone struct {
	Digest     uint64 // of its network
	Generation int
	ID         int  // of the member that it is, or whose structure it has
	IsMean     bool // it is the population's mean
}

// numberMembers gives an ID to each survivor that is new, and records its birth.
func (p *Population) numberMembers() {
	for _, island := range p.Islands {
		for i := range island.Members {
			m := &island.Members[i]
			if m.ID != 0 {
				continue
			}
			p.Born++
			birth := learn.Ancestor{ID: p.Born, Hidden: m.Genome.Hidden(), Links: m.Genome.Size(), Mutations: "founder"}
			if p.Generation > 1 {
				birth.Generation, birth.Mutations = p.Generation, "not recorded"
			}
			if m.parent != nil {
				birth.Parent, birth.Mate, birth.Mutations = m.parent.ID, m.mate, genome.Changes(m.parent.Genome, m.Genome)
			}
			m.ID, m.parent = p.Born, nil
			p.Births = append(p.Births, birth)
		}
	}
}

// tendPedigree notes the leader of a milestone, and now and then forgets the lines that have died out.
func (p *Population) tendPedigree() {
	if learn.IsMilestone(p.Generation) {
		p.Milestones = append(p.Milestones, p.leader())
	}
	if len(p.Births) > 2*p.Pruned { // so that pruning costs each birth the same, however long the run
		p.prune()
	}
}

func (p *Population) leader() Milestone {
	members := p.Members()
	leader := Milestone{Digest: digest(p.Likeliest(members, 1)[0]), Generation: p.Generation, ID: likeliest(members, 1)[0].ID}
	if first := p.Islands[0].Members; p.Mean != nil {
		leader.ID, leader.IsMean = first[genome.Typical(genomes(first))].ID, true
	}
	return leader
}

func digest(network *models.Model) (hash uint64) {
	for _, weight := range network.Weights() {
		hash = random.Mix(hash, uint64(math.Float32bits(weight)))
	}
	return hash
}

// prune forgets the genomes that no living member or milestone descends from.
func (p *Population) prune() {
	isNeeded := map[int]bool{}
	for _, m := range p.Members() {
		isNeeded[m.ID] = true
	}
	for _, milestone := range p.Milestones {
		isNeeded[milestone.ID] = true
	}
	p.Births = p.lines(isNeeded)
	p.Pruned = len(p.Births)
}

// lines returns the births of some genomes and of their ancestors, the oldest first.
func (p *Population) lines(isNeeded map[int]bool) (births []learn.Ancestor) {
	for _, birth := range slices.Backward(p.Births) {
		if isNeeded[birth.ID] {
			isNeeded[birth.Parent] = true
			births = append(births, birth)
		}
	}
	slices.Reverse(births)
	return births
}

// AncestryOf returns the line that led to a champion, which is one of some members, their mean, or a milestone.
func (p *Population) AncestryOf(champion *models.Model, members []Member) []learn.Ancestor {
	known := append(slices.Clone(p.Milestones), p.leader())
	for _, m := range members {
		known = append(known, Milestone{Digest: digest(p.Express(m.Genome)), ID: m.ID})
	}
	hash := digest(champion)
	i := slices.IndexFunc(known, func(m Milestone) bool { return m.Digest == hash })
	if i < 0 {
		return nil
	}
	line := p.lines(map[int]bool{known[i].ID: true})
	if known[i].IsMean && len(line) > 0 {
		mean := line[len(line)-1]
		mean.Generation, mean.ID, mean.Parent, mean.Mate = known[i].Generation, 0, mean.ID, 0
		mean.Mutations = "average the population's weights"
		line = append(line, mean)
	}
	return line
}
