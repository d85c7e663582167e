// Package sample is what gauge gen makes of the rules in testdata. Its tests compile and run that code.
package sample

//go:generate go run ../../.. gen testdata/rules.yaml --package sample --output names.go
