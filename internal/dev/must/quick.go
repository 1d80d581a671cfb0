//go:build !thorough

package must

// Thorough says whether the tests were built with the tag of that name.
const Thorough = false
