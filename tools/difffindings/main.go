// Command difffindings runs two builds of replint over a folder of projects and lists the findings that appeared or
// vanished, to show what a change to a rule does to real code.
//
//	go run ./tools/difffindings OLD NEW FOLDER [FLAG...]
//
// The flags go to both builds' check command. The exit status is 0 if the findings are the same, 1 if they differ,
// and 2 if a build failed to check the folder.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
)

const reportVersion = 1

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) int {
	if len(args) < 3 {
		fmt.Fprintln(stderr, "usage: difffindings OLD NEW FOLDER [FLAG...]")
		return 2
	}
	var findings [2][]finding
	for i, program := range args[:2] {
		var err error
		if findings[i], err = check(program, args[2], args[3:]); err != nil {
			fmt.Fprintf(stderr, "difffindings: %s: %v\n", program, err)
			return 2
		}
	}
	changes := compare(findings[0], findings[1])
	if err := write(stdout, changes); err != nil {
		fmt.Fprintln(stderr, "difffindings:", err)
		return 2
	}
	return min(len(changes), 1)
}

// check returns all that a build finds, notes included unless the flags say otherwise.
func check(program, folder string, flags []string) ([]finding, error) {
	args := slices.Concat([]string{"check", "--min-severity=note"}, flags, []string{"--format=json", "--fail-on=never", "--", folder})
	cmd := exec.Command(program, args...)
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, bytes.TrimSpace(complaints.Bytes()))
	}
	var report struct {
		Version  int
		Findings []finding
	}
	if err := json.Unmarshal(out, &report); err != nil {
		return nil, fmt.Errorf("its output is not a report: %w", err)
	}
	if report.Version != reportVersion {
		return nil, fmt.Errorf("its report has version %d, and only version %d is understood", report.Version, reportVersion)
	}
	return report.Findings, nil
}
