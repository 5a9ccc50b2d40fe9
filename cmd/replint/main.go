// Command replint finds, explains and fixes bugs in Unreal Engine replication code.
package main

import (
	"os"

	"github.com/replint/replint/internal/app/cli"
	_ "github.com/replint/replint/internal/base/hugepages" // for its effect
)

var run = cli.Main

func main() { os.Exit(run()) }
