package cputime

import "time"

var began = time.Now()

// Seconds is the time that has passed, since a browser tells no other. A program with a learner of its own needs it to compile there.
func Seconds() float64 { return time.Since(began).Seconds() }
