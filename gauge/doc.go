// Package gauge is the attribute engine.
package gauge
