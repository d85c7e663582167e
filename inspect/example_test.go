package inspect_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/inspect"
)

// A game mounts the handler, and lets it set the pace of its ticks.
func Example() {
	engine := gauge.New()
	think := func() {}

	inspector := inspect.New(engine, inspect.Options{Writable: true})
	http.Handle("/debug/gauge/", inspector)
	go func() { log.Println(http.ListenAndServe("localhost:6060", nil)) }()

	const tick = 20 * time.Millisecond
	for range time.Tick(tick) {
		dt := inspector.Pace(tick) // 0 while the page has paused the game
		if dt > 0 {
			think()
		}
		if _, err := engine.Update(dt); err != nil {
			log.Fatal(err)
		}
	}
}

// A game that lets the page set the pace can be paused and stepped from there.
func ExampleHandler_Pace() {
	engine := gauge.New()
	inspector := inspect.New(engine, inspect.Options{Writable: true})
	think := func() { fmt.Println("the monsters act") }

	dt := inspector.Pace(20 * time.Millisecond)
	if dt > 0 {
		think()
	}
	_, err := engine.Update(dt)

	fmt.Println(dt, err)
	// Output:
	// the monsters act
	// 20ms <nil>
}

// To open the page from another machine, allow the name that is typed there.
func ExampleOptions() {
	handler := inspect.New(gauge.New(), inspect.Options{Hosts: []string{"devkit.local"}})
	defer handler.Close()

	for _, host := range []string{"localhost:6060", "devkit.local:6060", "example.com"} {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequest("GET", "http://"+host+"/", nil))
		fmt.Println(host, response.Code)
	}
	// Output:
	// localhost:6060 200
	// devkit.local:6060 200
	// example.com 403
}
