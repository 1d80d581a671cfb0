package runs

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/learn"
)

// memberFile is a member of the front as the checkpoint keeps it.
type memberFile struct {
	Path       string // within the run
	Data       []byte
	Objectives []learn.Metric
}

var memberPath = regexp.MustCompile(`^` + frontFolder + `/\d+\.json$`)

// hasSoundFront reports whether the front can be written, and only inside its folder.
func (c *checkpoint) hasSoundFront() bool {
	for _, file := range c.FrontFiles {
		if !memberPath.MatchString(file.Path) || len(file.Objectives) != len(c.FrontFiles[0].Objectives) {
			return false
		}
	}
	if slices.ContainsFunc(c.FormerFront, func(file memberFile) bool { return !memberPath.MatchString(file.Path) }) {
		return false
	}
	if c.Summary == nil || c.Summary.Front == nil {
		return true
	}
	return len(c.FrontFiles) > 0 && len(c.FrontFiles) == len(c.Summary.Front.Members)
}

// checkRoomForFront refuses to go on if a front would replace a file that the run did not write.
func (r *runner) checkRoomForFront(state learn.State) error {
	if _, mayHaveFront := state.(learn.Multiobjective); !mayHaveFront {
		return nil
	}
	taken := ""
	if info, err := os.Stat(r.path(frontFolder)); err == nil && !info.IsDir() {
		taken = frontFolder
	}
	if len(r.FrontFiles) == 0 && len(r.FormerFront) == 0 && r.has(FrontFile) {
		taken = FrontFile
	}
	if _, keepsAncestry := state.(learn.Genealogist); keepsAncestry && len(r.Ancestry) == 0 && r.has(ancestryFile) {
		taken = ancestryFile
	}
	if taken != "" {
		return fmt.Errorf("%s is not this run's, and has a name that the run needs: move it away", r.path(taken))
	}
	return nil
}

// replaceFront has the checkpoint hold a front's members, if there are any, in place of those of a shorter run,
// and gives each its path. It changes no file: [runner.publishFront] does, once the checkpoint is saved.
func (r *runner) replaceFront(front *measure.Front, members []learn.Member) error {
	stillThere := slices.DeleteFunc(r.FormerFront, func(file memberFile) bool { return !r.holds(file) })
	r.FormerFront = slices.Concat(stillThere, r.FrontFiles)
	var kept []memberFile
	paths := r.freePaths(len(members))
	for i, member := range members {
		if len(member.Objectives) != len(members[0].Objectives) {
			return fmt.Errorf("members 1 and %d of the learner's front have different objectives", i+1)
		}
		var data bytes.Buffer
		if err := member.Model.Write(&data); err != nil {
			return err
		}
		front.Members[i].Agent = paths[i]
		kept = append(kept, memberFile{Path: paths[i], Data: data.Bytes(), Objectives: member.Objectives})
	}
	r.FrontFiles = kept
	return nil
}

// holds reports whether a member's file is as the run wrote it. One that has been changed is the user's.
func (r *runner) holds(file memberFile) bool {
	data, err := os.ReadFile(r.path(file.Path))
	return err == nil && bytes.Equal(data, file.Data)
}

// freePaths numbers some members from 1, passing over the user's own files.
func (r *runner) freePaths(count int) (paths []string) {
	for n := 1; len(paths) < count; n++ {
		path := fmt.Sprintf("%s/%03d.json", frontFolder, n)
		isFormer := slices.ContainsFunc(r.FormerFront, func(file memberFile) bool { return file.Path == path && r.holds(file) })
		if isFormer || !r.has(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// publishFront writes the front of a finished run, if it has one, and then removes what is left of a former one.
func (r *runner) publishFront() error {
	if r.Summary.Front != nil {
		if err := r.writeFront(); err != nil {
			return err
		}
	}
	for _, former := range r.FormerFront {
		isReplaced := slices.ContainsFunc(r.FrontFiles, func(file memberFile) bool { return file.Path == former.Path })
		if isReplaced || !r.holds(former) {
			continue
		}
		if err := files.Remove(r.path(former.Path)); err != nil {
			return err
		}
	}
	if r.Summary.Front == nil && len(r.FormerFront) > 0 {
		return files.Remove(r.path(FrontFile))
	}
	return nil
}

// writeFront writes the members and their table together, so that a full disk leaves no mixture of two fronts.
func (r *runner) writeFront() error {
	if err := os.MkdirAll(r.path(frontFolder), 0o777); err != nil {
		return err
	}
	contents := map[string][]byte{r.path(FrontFile): r.frontCSV()}
	for _, file := range r.FrontFiles {
		contents[r.path(file.Path)] = file.Data
	}
	return files.WriteAll(contents)
}

func (c *checkpoint) frontCSV() []byte {
	head := []string{"agent", "links", "hidden", "score"}
	last := []string{"score_low", "score_high", "against_champion"}
	for _, objective := range c.FrontFiles[0].Objectives {
		name := objective.Name
		if slices.Contains(head, name) || slices.Contains(last, name) {
			name = "training_" + name
		}
		head = append(head, name)
	}
	t := report.NewTable(slices.Concat(head, last)...)
	for i, m := range c.Summary.Front.Members {
		score := m.AgainstYardstick
		row := []report.Cell{report.Text(m.Agent), report.Count(m.Links), report.Count(m.Hidden)}
		row = append(row, report.Number("%g", score.Score))
		for _, objective := range c.FrontFiles[i].Objectives {
			row = append(row, report.Number("%g", objective.Value))
		}
		row = append(row, report.Number("%g", score.ScoreLow), report.Number("%g", score.ScoreHigh))
		t.Add(append(row, report.Range("%g", m.AgainstChampion.ScoreEstimate()))...)
	}
	return t.CSV()
}
