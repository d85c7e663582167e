// Package workbook lets the tables of rule files be sheets of .xlsx workbooks:
//
//	tables:
//	  balance.xlsx#Weapons: {rows: effects, extends: weapon}
//
// It is a package of its own, so that a game that reads none does not link the code for them.
package workbook

import (
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/authoring/xlsx"
	"github.com/archegauge/arche-gauge/rules"
)

// With returns the same rule files, able to name workbooks among their tables.
//
//	err := rules.Load(engine, workbook.With(rules.Files("rules/*.yaml")))
func With(source rules.Source) rules.Source {
	files := rulefile.Handle(source).Source()
	return rules.Source(rulefile.Hide(rulefile.WithWorkbooks(files, xlsx.Open)))
}
