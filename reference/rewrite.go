package reference

import (
	"regexp"
	"strconv"
	"strings"
)

// Replacement is what takes the place of an old API, from one release on.
//
// Every form but FormField uses Replace. So does a field for which Replace is not Manual, whatever is done with it.
// Other fields have a rewrite for each kind of use, and these rules hold for all of them:
//
//   - "Field op= e" and "++Field" are Write with the value "Read op (e)". That evaluates the receiver twice, and is as
//     safe as the less safe of the two rewrites.
//   - Setters return nothing, so an assignment whose value is used is manual.
//   - Taking the address, binding a non-const reference, swapping and serialising are manual.
//   - A name given to a macro as its ArgProperty is not a use. See FormMemberName.
type Replacement struct {
	Since Version // the first release that has everything the rewrites name; zero if every supported one does
	// Advice says exactly what to do, in full sentences. It is all there is for a use whose rewrite is Manual.
	Advice string

	Replace Rewrite // Form says what it replaces

	Read             Rewrite // replaces the field's name
	Write            Rewrite // replaces "Field = {value}"
	ConstructorWrite Rewrite // unless Manual, wins over Write on the object itself in its own constructor
	MemberWrite      Rewrite // replaces the field's name in a write to a part: "Field.X = v", "Field[i] += v"
	MutableUse       Rewrite // replaces the field's name where a method outside Change.Readers is called on it
	// Methods replace "Field.Method(arguments)", by method name, and win over MutableUse.
	Methods map[string]Rewrite

	Result Result // what Read yields
	// Unwrap is a method of the old field that Read's result lacks and does not need: "Role.GetValue()" becomes just
	// the text of Read.
	Unwrap string

	Include, Module string // a header, and a module for Build.cs, that the rewrites need
}

// Rewrite is an edit for one kind of use. The zero Rewrite is Manual.
type Rewrite struct {
	// Text is a template; see Expand. {value} is the value assigned, {0} to {9} are arguments, and {args} is all of them.
	Text   string
	Safety Safety
	Review string // for an Unsafe rewrite, a sentence on what to check

	Delete       bool   // there is no text: remove the whole statement, which is manual if the use is only part of one
	Protected    bool   // the text names a protected member, so it is manual on any object but this
	Parenthesize bool   // the text ends in a comparison, so an operand needs parentheses, around the receiver too
	OnlyValue    string // if set, assigning any other value is manual
}

var placeholder = regexp.MustCompile(`\{\w*\}`)

// Expand fills in the text from the source of the assigned value, or of the arguments. It reports false if the rewrite
// does not fit: it is Manual, it is for another value, or it needs something that was not given.
func (r Rewrite) Expand(value string, args ...string) (string, bool) {
	fits := r.Safety != Manual && (r.OnlyValue == "" || r.OnlyValue == value)
	text := placeholder.ReplaceAllStringFunc(r.Text, func(braced string) string {
		name := strings.Trim(braced, "{}")
		switch i, err := strconv.Atoi(name); {
		case name == "args":
			return strings.Join(args, ", ")
		case name == "value" && value != "":
			return value
		case err == nil && i < len(args):
			return args[i]
		}
		fits = false
		return ""
	})
	if !fits {
		return "", false
	}
	return text, true
}

// Accessor returns the name that the text starts with. If the game declares that name on the receiver's class, in a
// nearer scope or as a macro, the text would mean something else and the rewrite is manual.
func (r Rewrite) Accessor() string {
	if end := strings.IndexFunc(r.Text, isNotIdentifier); end >= 0 {
		return r.Text[:end]
	}
	return r.Text
}

// Safety is how far a rewrite can be trusted. Greater is safer, so min combines two.
type Safety uint8

// The levels of safety.
const (
	Manual Safety = iota // no edit, only advice
	Unsafe               // compiles, but needs review
	Safe                 // keeps behaviour, once the owner is proven
)

var safetyNames = []string{"manual", "unsafe", "safe"}

func (s Safety) String() string { return safetyNames[s] }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Safety) UnmarshalText(text []byte) error { return parseEnum(s, safetyNames, text) }

// Result is what a getter returns. Neither kind can be written through.
type Result uint8

// The kinds of result.
const (
	ResultCopy           Result = iota // a temporary: a pointer into it dangles, and a reference to it goes stale
	ResultConstReference               // the field itself
)

var resultNames = []string{"copy", "const-reference"}

func (r Result) String() string { return resultNames[r] }

// UnmarshalText implements encoding.TextUnmarshaler.
func (r *Result) UnmarshalText(text []byte) error { return parseEnum(r, resultNames, text) }
