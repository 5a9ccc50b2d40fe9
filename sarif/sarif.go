// Package sarif writes the results of one analysis as a SARIF 2.1.0 log that GitHub code scanning accepts.
//
// Callers give plain text and native paths. The package does the escaping, and keeps the log within GitHub's limits.
package sarif

// Run is one run of a tool.
type Run struct {
	Tool    string // the tool's name; required
	Version string
	// Root is the absolute path of the repository. Files inside it get relative URIs, and others absolute ones.
	Root string
	// Category keeps several uploads for one commit apart. When it is empty, the uploader chooses.
	Category      string
	Rules         []Rule
	Results       []Result
	Notifications []Notification // one at LevelError marks the run as failed
}

// Level is a severity. The zero value means LevelWarning.
type Level string

// The levels.
const (
	LevelError   Level = "error"
	LevelWarning Level = "warning"
	LevelNote    Level = "note"
)

// Rule describes a rule. Each missing text is filled from the one before it.
type Rule struct {
	ID          string
	Summary     string // one line
	Description string // one paragraph
	Help        string // Markdown
	Level       Level
	Tags        []string
}

// Result is one finding.
type Result struct {
	Rule     string // a rule that Run.Rules lacks is added to the log
	Level    Level
	Message  string
	Location Location
	Symbol   string // the qualified name of the code around the location
	// Fingerprints maps versioned keys, such as "tool/v1", to identities that survive edits.
	Fingerprints map[string]string
	Related      []Step // linked from the message
	Flows        []Flow
	Fixes        []Fix
}

// Location is a range of a file. Lines and columns start at 1, columns count UTF-16 code units, and the end is
// exclusive. A location with no line is the whole file, and one with no column is the whole line.
type Location struct {
	Path               string // absolute, or relative to Run.Root
	Line, Column       int
	EndLine, EndColumn int
}

// Step is a location with what happens there.
type Step struct {
	Location Location
	Message  string
}

// Flow is a sequence of steps that leads to a result.
type Flow struct {
	Title string
	Steps []Step
}

// Fix is a set of edits that applies as a whole.
type Fix struct {
	Description string
	Edits       []Edit
}

// Edit replaces a range of the unmodified file. An empty range inserts.
type Edit struct {
	Location Location
	Text     string
}

// Notification says something about the run itself, such as that a file could not be read.
type Notification struct {
	Level    Level
	Message  string
	Location Location // optional
}
