package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/iris"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/registration"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/project"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "iris-unsupported", Category: lint.Setup, Severity: diag.Warning,
		Summary: "Iris ignores an override, a flag or a fast array, or lacks a setting",
		Details: `Iris decides who receives an actor through filters, and reads an actor's flags once. Code written for the
generic driver still compiles, but hides nothing or sends nothing.

| Warning | Under Iris |
|---|---|
| An override of IsNetRelevantFor or GetNetDormancy, or DORM_DormantPartial | It is not asked |
| A relevancy flag or the NetUpdateFrequency field is written during play | The write has no effect |
| NetPriority below 1 on an always-relevant or owner-only actor | An ensure fails |
| An actor's channel is looked up | There is none |
| FReplicationSystemUtil is called before the actor begins play | The actor is not replicating yet |
| A fast array inside a struct or an array | It is not sent at all |
| A fast array with callbacks and a second replicated member, or with an Iris serializer | It is not taken for a fast array |
| A notify with two parameters | A check fails |
| The subobject list is not the default, or a replication graph is installed | An ensure or a check fails at start-up |

Notes are for what is unverified or depends on intent: GetNetPriority, bNetUseOwnerRelevancy, a fast
array that is not registered, spawn data that uses the channel, seamless travel, a missing plugin, a net driver that
refuses Iris, and a class that also sets up a filter.

The rule runs only with Iris on. ` + "`replint convert iris --diff`" + ` lists the same findings beforehand.`,
		Silent: []string{
			"An override that only returns its parent's answer, or is in a class that never replicates.",
			"A flag that is set in a constructor, or in a method that only constructors call.",
			"Code that asks `IsUsingIrisReplication`, and so knows of both systems.",
		},
		Bad: `
bool ASpy::IsNetRelevantFor(const AActor* Viewer, const AActor* Target, const FVector& From) const
{
	return Viewer == GetOwner();
}`,
		Good: `
ASpy::ASpy()
{
	bOnlyRelevantToOwner = true;
}`,
		Run: underIris(func(p *lint.Pass) {
			checkIrisSettings(p)
			checkIrisData(p)
			checkIrisActors(p)
		}),
	})
}

func checkIrisSettings(p *lint.Pass) {
	report := func(at source.Span, severity diag.Severity, subject, message, help string) {
		if at.File != nil {
			p.Report(lint.About{},
				diag.Finding{Severity: severity, Span: at, Symbol: "Iris", Subject: subject, Message: message, Help: help})
		}
	}
	switched, _ := p.Project.Variable(project.IrisVariable)
	if p.Project.IsGame() && !p.Project.Settings.SubobjectList.On {
		report(switched.Span, diag.Warning, project.SubobjectListVariable,
			"Iris fails an ensure as it starts, because the registered subobject list is not the default",
			"set "+project.SubobjectListVariable+"=1, which replint convert iris does once no class depends on ReplicateSubobjects")
	}
	if p.Project.LacksIrisPlugin() {
		report(switched.Span, diag.Note, "plugin", "the Iris plugin is not enabled, so the game may still use the generic driver",
			"enable it in the .uproject")
	}
	if line, refused := p.Project.IrisRefusal(); refused {
		report(line.Span, diag.Note, "driver", "the game's net driver is not allowed to use Iris", "set bCanUseIris=true")
	}
	for _, g := range installedGraphs(p) {
		report(g.at, g.limit(diag.Warning), "graph",
			"a net driver cannot have both Iris and a replication graph: creating the graph fails a check",
			"express the graph's routing as Iris filters, and keep the graph switched off")
	}
	const groups = "net.Iris.AlwaysCreateLevelFilteringGroupsForPersistentLevels"
	if line, _ := p.Project.Variable(groups); project.IsTrue(line.Value) {
		return
	}
	changes, _ := setting.Of(p.Program).Changes(setting.Setting{Field: "bUseSeamlessTravel"})
	if i := slices.IndexFunc(changes, setting.Change.MayBeOn); i >= 0 {
		report(changes[i].Instr.Span(), diag.Note, groups,
			"in Unreal 5.8, seamless travel fails an ensure under Iris unless "+groups+" is on",
			"set it to 1 under [SystemSettings]")
	}
}

func checkIrisData(p *lint.Pass) {
	report := func(field *sym.Field, severity diag.Severity, subject, message, help string) {
		p.Report(lint.About{Class: field.Class, Field: field}, diag.Finding{
			Severity: severity, Span: field.Span(), Symbol: field.Symbol(), Subject: subject, Message: message, Help: help,
		})
	}
	survey := iris.Structs(p.Program, p.Index.NetSerializers())
	for _, field := range survey.Nested {
		report(field, diag.Warning, "nested",
			field.Name+" is a fast array inside other data, which Iris leaves out: clients never receive it",
			"make the fast array a replicated property of the class itself")
	}
	for _, s := range survey.Structs {
		checkIrisArrayShape(p, s)
	}
	for _, field := range p.Program.ReplicatedFields() {
		r := registration.Of(p.Program).Replication(field.Class, field)
		if field.Type().Class.IsFastArray() && !r.Registered && !r.Uncertain && !registration.Of(p.Program).LeftToSubclasses(field) {
			report(field, diag.Note, "fragment",
				field.Name+" is a fast array that is not registered: Iris logs an error and may not send it",
				fmt.Sprintf("add DOREPLIFETIME(%s, %s)", field.Class.Name, field.Name))
		}
		if notify := field.Notify(); notify != nil && len(notify.Params()) == 2 {
			report(field, diag.Warning, "notify",
				"Iris fails a check on "+notify.Name+", because it has a second parameter",
				"remove that parameter")
		}
	}
}

func checkIrisArrayShape(p *lint.Pass, s *iris.Struct) {
	f := diag.Finding{Severity: diag.Warning, Span: s.Span(), Symbol: s.Name}
	switch array := s.FastArray(); {
	case s.Serializer != nil && !s.Serializer.Guessed && (array != nil || s.IsFastArrayItem()):
		f.Span, f.Subject = s.Serializer.Span, "serializer"
		f.Message = "Iris does not support a serializer for a fast array or its item, such as " + s.Name
		f.Help = "move the data into a member struct, and register the serializer for that"
	case array != nil && len(s.ExtraMembers()) > 0 && !p.Program.MentionedMoreThan(0, "AllowFastArraysWithAdditionalProperties"):
		extra := s.ExtraMembers()
		f.Span, f.Subject, f.Help = extra[0].Span(), "members", "mark each UPROPERTY(NotReplicated)"
		f.Message = fmt.Sprintf("%s replicates %s besides its items, so Iris takes it for an ordinary struct: ",
			s.Name, listOf(fieldNames(extra)))
		lacks := func(name string) bool { return s.Method(name) == nil && array.Item().Method(name) == nil }
		if defined := without(fastArrayCallbacks, lacks); len(defined) > 0 {
			f.Message += "clients never run " + listOf(defined)
		} else {
			f.Severity, f.Message = diag.Note, f.Message+"it is sent like any other array"
		}
	default:
		return
	}
	p.Report(lint.About{Class: s.Class}, f)
}

// setsUpFilter reports whether a class's family, or the ini files, tell Iris who receives it.
func setsUpFilter(p *lint.Pass, c *sym.Class) bool {
	facts := reference.AboutIris()
	configured := func(line project.IniLine) bool {
		_, name, _ := strings.Cut(line.Member("ClassName"), ".")
		return c.Is("A"+name) && p.Program.Class("A"+name, nil).InProject()
	}
	return len(p.Program.FamilyMentions(c, facts.Filtering...)) > 0 || c.FamilyDefines(facts.Filtering...) ||
		slices.ContainsFunc(p.Project.IniList("FilterConfigs"), configured)
}
