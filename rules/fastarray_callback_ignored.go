package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/effect"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/lazy"
	"github.com/replint/replint/internal/front/cpp"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "fastarray-callback-ignored", Category: lint.Setup, Severity: diag.Warning,
		Summary: "A fast array has a callback that the engine never calls",
		Details: `Fast-array callbacks are found by name at compile time, so nothing complains when one is misspelt, or when
PostReplicatedReceive is private, has another signature or is on the item. A fast array inside another struct or an
array replicates as ordinary data, and none of its callbacks run. Clients get the items but never react to them.

Iris does not send a nested fast array at all, which iris-unsupported reports.`,
		Silent: []string{
			"A callback that does nothing.",
			"A similarly named method that the project calls itself.",
			"A nested fast array with no callbacks, or inside a struct that serializes itself.",
		},
		Bad:  `void PostReplicatedAdded(const FCargoList& List);`,
		Good: `void PostReplicatedAdd(const FCargoList& List);`,
		Run:  fastArrayCallbackIgnored,
	})
}

const receiveCallback = "PostReplicatedReceive"

var (
	fastArrayCallbacks = []string{"PreReplicatedRemove", "PostReplicatedAdd", "PostReplicatedChange", receiveCallback}
	callbackLike       = lazy.Regexp(`(?i)^(?:pre|post|on)_?rep[a-z]{0,8}?_?(remov|add|chang|rec[ei]{2}v)(?:e|ed|es|s)?$`)
)

func fastArrayCallbackIgnored(p *lint.Pass) {
	for _, base := range []string{"FFastArraySerializer", "FFastArraySerializerItem"} {
		for _, c := range p.Program.Class(base, nil).Descendants() {
			for _, fn := range c.Methods() {
				if fault, help := callbackFault(fn); fault != "" && hasWork(p, fn) && len(p.Program.Callers(fn).Sites) == 0 {
					p.Report(lint.About{Function: fn}, diag.Finding{
						Severity: diag.Warning, Span: fn.Span(), Symbol: fn.Symbol(), Help: help,
						Message: fmt.Sprintf("%s never runs on clients: %s", fn.Name, fault),
					})
				}
			}
		}
	}
	for _, v := range p.Program.Carried() {
		if array := v.Struct().FastArray(); array != nil && v.Property != nil && (v.Field != v.Property || v.Type.IsContainer()) {
			reportNestedArray(p, v, array)
		}
	}
}

func callbackFault(fn *sym.Function) (fault, help string) {
	const signature = "declare it in the serializer as public void PostReplicatedReceive(const FPostReplicatedReceiveParameters&)"
	switch params, match := fn.Params(), callbackLike().FindStringSubmatch(fn.Name); {
	case match == nil || !fn.InClassBody || fn.Virtual:
	case !slices.Contains(fastArrayCallbacks, fn.Name):
		meant := fastArrayCallbacks[slices.Index([]string{"rem", "add", "cha", "rec"}, strings.ToLower(match[1][:3]))]
		return "the engine's callback is named " + meant, "rename it to " + meant
	case fn.Name != receiveCallback || len(fn.Class.Overloads(fn.Name)) > 1:
	case fn.Class.IsFastArrayItem():
		return "the engine calls it on the serializer, not on items", signature
	case fn.Access != sym.Public:
		return "the engine skips it unless it is public", signature
	case len(params) == 0 || len(params) > 1 && !cpp.DeclOf(fn).Params()[1].HasDefault ||
		params[0].Type.Name != "FPostReplicatedReceiveParameters" && !cpp.DeclOf(fn).Template || params[0].Type.Writable():
		return "the engine skips it unless it takes a const FPostReplicatedReceiveParameters&", signature
	}
	return "", ""
}

func hasWork(p *lint.Pass, fn *sym.Function) bool {
	return fn != nil && effect.Of(p.Program).Does(fn) != 0
}

// workingCallbacks names the callbacks of a fast array, and of its items, that do something.
func workingCallbacks(p *lint.Pass, serializer *sym.Class, array *sym.FastArray) []string {
	return slices.DeleteFunc(slices.Clone(fastArrayCallbacks), func(name string) bool {
		return !hasWork(p, serializer.Method(name)) && !hasWork(p, array.Item().Method(name))
	})
}

func reportNestedArray(p *lint.Pass, v sym.Carried, array *sym.FastArray) {
	defined := workingCallbacks(p, v.Struct(), array)
	if len(defined) == 0 || p.Project.Settings.Iris.On {
		return
	}
	f := diag.Finding{
		Severity: diag.Warning, Span: v.Span(), Symbol: v.Symbol(), Help: "make the fast array a replicated property of the class itself",
		Message: fmt.Sprintf("%s is a fast array inside other data, which legacy replication sends as an ordinary array "+
			"and Iris leaves out: clients never run %s", v.Name, listOf(defined)),
		Related: []diag.Related{{Span: v.Property.Span(), Message: "replicated through this property"}},
	}
	p.Report(lint.About{Class: v.Carrier(), Field: v.Field}, f)
}
