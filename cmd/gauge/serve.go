package main

import (
	"fmt"
	"net"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/serve"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

func serveCommand(app *app) *cobra.Command {
	var (
		address  string
		readOnly bool
		config   serve.Config
	)
	command := &cobra.Command{
		Use:   "serve FILE...",
		Short: "Inspect rule files live in the browser",
		Long: `Serve plays the files' scripts in the browser, in real time, from when the page
is opened. There you can pause and step, change a base, apply or end an effect,
use an ability and advance a clock. If the scripts make no entity, there is one
of each template.

Saving a file or a table reloads it. Errors are shown in the page, while the last
good rules go on running. Nothing is ever written to the files. Ctrl-C stops it.`,
		Example: "  gauge serve rules/*.yaml\n  gauge serve hero.yaml --listen :7070 --host studio.local --read-only",
		Args:    cobra.MatchAll(atLeast(1), canBeReadAgain),
		RunE: func(command *cobra.Command, paths []string) error {
			config.Patterns = paths
			config.Chosen = composed(app.chosen)
			config.Writable = !readOnly
			return app.serve(command, address, config)
		},
	}
	command.Flags().StringVar(&address, "listen", "127.0.0.1:7070", "the `address` to listen on; port 0 picks a free one")
	command.Flags().StringSliceVar(&config.Hosts, "host", nil, "a further `name` under which the page may be opened")
	command.Flags().BoolVar(&readOnly, "read-only", false, "do not let the page change anything")
	return command
}

// canBeReadAgain refuses standard input, pipes and devices.
func canBeReadAgain(_ *cobra.Command, paths []string) error {
	for _, path := range paths {
		if info, err := os.Stat(path); path == "-" || err == nil && !info.Mode().IsRegular() && !info.IsDir() {
			return fmt.Errorf("cannot watch %q for saves; name a file", path)
		}
	}
	return nil
}

func (a *app) serve(command *cobra.Command, address string, config serve.Config) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()
	bound := listener.Addr().(*net.TCPAddr)
	host, _, _ := net.SplitHostPort(address) // Listen has checked it
	if bound.IP.IsUnspecified() {
		host = "localhost"
	}
	config.Hosts = append(config.Hosts, host)
	config.Log = func(message string) { fmt.Fprintln(a.stderr, message) }
	config.Problem = func(p document.Problem, warning bool) {
		if warning {
			a.warn(p)
		} else {
			a.say("error", red, p)
		}
	}
	server, err := serve.New(config)
	if err != nil {
		return a.failWith(exitUnusable, err)
	}
	if !bound.IP.IsLoopback() {
		config.Log("there is no login: anyone who can reach this port can use the page")
	}
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	fmt.Fprintf(a.stdout, "Open http://%s/\n", net.JoinHostPort(host, strconv.Itoa(bound.Port)))
	if err := a.stdout.Flush(); err != nil {
		return err
	}
	return server.Run(ctx, listener)
}
