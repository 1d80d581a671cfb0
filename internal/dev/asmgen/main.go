// Asmgen writes Spar's vector assembly. It is a module of its own, so that Spar does not depend on
// avo. Run "go generate" in this folder after changing it.
package main

//go:generate go run . -part othello -pkg othello -out ../../../games/othello/avx2_amd64.s -stubs ../../../games/othello/avx2.go
//go:generate go run . -part checkers -pkg checkers -out ../../../games/checkers/avx2_amd64.s -stubs ../../../games/checkers/avx2.go
//go:generate go run . -part kernel -pkg kernel -out ../../base/kernel/avx2_amd64.s -stubs ../../base/kernel/avx2.go
//go:generate go run . -part search -pkg search -out ../../../search/avx512_amd64.s -stubs ../../../search/avx512.go

import (
	"bytes"
	"flag"
	"log"
	"os"

	. "github.com/mmcloughlin/avo/build"
)

func main() {
	part := flag.String("part", "", "the package to write: othello, checkers, kernel or search")
	flag.Parse()
	ConstraintExpr("!purego")
	switch *part {
	case "othello":
		othello()
		othelloWide()
	case "checkers":
		checkersStep()
		checkersReply()
		checkersMeasure()
	case "kernel":
		network()
		networkWide()
		counter()
		matrix()
		tableRows()
		joinDigits()
	case "search":
		ranks()
	default:
		log.Fatalf("unknown part %q", *part)
	}
	Generate()
	if err := unconstrain(flag.Lookup("stubs").Value.String()); err != nil {
		log.Fatal(err)
	}
}

// unconstrain puts the declarations into every build, though the assembly is only in some. See package simd.
func unconstrain(stubs string) error {
	text, err := os.ReadFile(stubs)
	if err != nil {
		return err
	}
	return os.WriteFile(stubs, bytes.Replace(text, []byte("//go:build !purego\n\n"), nil, 1), 0o666)
}
