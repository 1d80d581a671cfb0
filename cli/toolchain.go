//go:build !js

package cli

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spar/spar/internal/base/files"
)

// goCommand runs the user's Go in a folder, with some more environment variables, and returns what it prints.
func goCommand(ctx context.Context, dir string, variables []string, args ...string) (string, error) {
	var complaints strings.Builder
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir, command.Stderr = dir, &complaints
	command.Env = append(command.Environ(), variables...)
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w: %s", strings.Join(args, " "), err, strings.TrimSpace(complaints.String()))
	}
	return strings.TrimSpace(string(output)), nil
}

// sourceFolder finds a package of this program: where one of its files was when it was compiled, or else in the
// module of the working folder.
func sourceFolder(ctx context.Context, file, importPath string) (string, error) {
	if filepath.IsAbs(file) && files.Has(file) {
		return filepath.Dir(file), nil
	}
	return goCommand(ctx, ".", nil, "list", "-f", "{{.Dir}}", importPath)
}
