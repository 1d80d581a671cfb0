// Package cputime reads the processor time that this process has used, on all cores together.
package cputime
