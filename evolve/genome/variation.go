package genome

// Variation says how children differ from their parents. Each chance is for one child, unless it
// says otherwise.
type Variation struct {
	Crossover       float64  `toml:"crossover" range:"0 1" comment:"The chance that a child has two parents."`
	Blend           float64  `toml:"blend" minor:"true" needs:"crossover>0" range:"0 1" comment:"The chance that crossover averages matching genes, instead of picking each from one parent."`
	InheritDisabled float64  `toml:"inherit-disabled" minor:"true" needs:"crossover>0" range:"0 1" comment:"If not 0, the chance that a gene is disabled when either parent has it so."`
	Growth          bool     `toml:"growth" comment:"Whether mutations may add nodes and links."`
	AddLink         float64  `toml:"add-link" needs:"growth" range:"0 1" comment:"The chance of a new link."`
	DeleteLink      float64  `toml:"delete-link" range:"0 1" comment:"The chance of losing a link."`
	ToggleLink      float64  `toml:"toggle-link" minor:"true" range:"0 1" comment:"The chance that a link is disabled, or enabled again."`
	AddNode         float64  `toml:"add-node" needs:"growth" range:"0 1" comment:"The chance that a link is split by a new node."`
	Graft           float64  `toml:"graft" needs:"growth, graft-cells>0 or graft-features>0, graft-cells>0 or inputs!=board, graft-features>0 or inputs!=features" range:"0 1" comment:"The chance of a new node that reads several related inputs, and at first adds nothing to the output."`
	GraftWeight     float64  `toml:"graft-weight" minor:"true" needs:"graft>0 or initial-grafts>0" range:"0 100" comment:"A graft's links have weights that are uniform between this and its negative."`
	InitialGrafts   int      `toml:"initial-grafts" needs:"no init, graft-cells>0 or graft-features>0" range:"0 500" comment:"The grafts that a founder has."`
	KeepWeights     float64  `toml:"keep-weights" minor:"true" needs:"perturb>0" range:"0 1" comment:"The chance that none of a child's weights mutate."`
	Perturb         float64  `toml:"perturb" needs:"perturb-size>0 or weight-bits>0" range:"0 1" comment:"The chance, for each weight, that normal noise is added to it."`
	PerturbSize     float64  `toml:"perturb-size" needs:"perturb>0, weight-bits=0" range:"0 100" comment:"The standard deviation of the noise that perturbs a weight."`
	ReplaceWeight   float64  `toml:"replace-weight" minor:"true" needs:"perturb>0, weight-bits=0" range:"0 1" comment:"The chance that a perturbed weight is drawn anew instead."`
	InitialWeight   float64  `toml:"initial-weight" needs:"no init or add-link>0 or weight-bits>0 or replace-weight>0" range:"0 100" comment:"New links have weights that are uniform between this and its negative."`
	WeightBits      int      `toml:"weight-bits" minor:"true" range:"0 16" comment:"If not 0, a weight is that many bits for a level within the initial range, and perturb is the chance that each flips."`
	Activation      []string `toml:"activation" needs:"add-node>0 or graft>0 or initial-grafts>0 or founders!=minimal or change-activation>0" oneof:"relu tanh linear sigmoid gaussian sine abs" comment:"The functions that a new hidden node draws from: relu, tanh, linear, sigmoid, gaussian, sine, abs."`
	Founders        string   `toml:"founders" needs:"no init" oneof:"minimal fixed random" comment:"The first genomes: minimal (no hidden nodes), fixed (a full hidden layer) or random (up to that many nodes, with random links)."`
	FounderNodes    int      `toml:"founder-nodes" minor:"true" needs:"no init, founders!=minimal" range:"1 100" comment:"The nodes of a founder's hidden layer."`

	Reshaping `needs:"graft>0 or add-node>0 or initial-grafts>0 or founders!=minimal or init"`
}

// Reshaping are the mutations of hidden nodes that a genome has already.
type Reshaping struct {
	ChangeActivation float64 `toml:"change-activation" minor:"true" needs:"several activation" range:"0 1" comment:"The chance that a hidden node draws its function again."`
	Extend           int     `toml:"extend" minor:"true" needs:"growth" range:"0 100" comment:"Up to this many hidden nodes gain links of weight 0, to a cell beside one that they read or to a feature."`
	Prune            float64 `toml:"prune" minor:"true" range:"0 100" comment:"Removes weak links. A link is weak if its weight, times its node's output weight, is below this."`
	PruneNode        float64 `toml:"prune-node" minor:"true" range:"0 1" comment:"The chance that the weakest of five hidden nodes goes."`
}
