package cli

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected files in scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"replint": func() { os.Exit(Main()) }})
}

// TestScripts runs testdata/script/*.txtar. Besides the standard commands, a script has:
//
//	exits STATUS PROGRAM ARGS...   run a program and require that exit status
//	example FOLDER                 copy the example game there
//	blueprint FILE KEYS...         write a Blueprint with one finding for each key
func TestScripts(t *testing.T) {
	example, err := filepath.Abs("../../../testdata/example")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", UpdateScripts: *update,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":     exits,
			"blueprint": writeBlueprint,
			"caller":    writeCaller,
			"example": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.CopyFS(ts.MkAbs(args[0]), os.DirFS(example)))
			},
		},
	})
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM ARGS...")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}
