module github.com/archegauge/arche-gauge

go 1.24

require (
	github.com/expr-lang/expr v1.18.1
	github.com/mlange-42/arche v0.15.3
	github.com/mlange-42/arche-model v0.10.0
	github.com/mlange-42/arche-serde v0.2.1
	github.com/mlange-42/ark v0.8.1
	github.com/stretchr/testify v1.12.1
	go.yaml.in/yaml/v3 v3.0.6
	pgregory.net/rapid v1.3.0
)

require golang.org/x/exp v0.0.0-20230418202329-0354be287a23 // indirect
