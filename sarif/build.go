package sarif

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	gosarif "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
)

const schemaURI = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// builder turns a Run into go-sarif's types. It uses their constructors, since a zero index or offset has a meaning.
type builder struct {
	uris      *uris
	driver    *gosarif.ToolComponent
	ruleIndex map[string]int
}

func build(run Run, uris *uris) *gosarif.Report {
	b := builder{uris: uris, driver: gosarif.NewToolComponent().WithName(run.Tool), ruleIndex: map[string]int{}}
	b.driver.Contents = nil
	if run.Version != "" {
		b.driver.WithVersion(run.Version)
	}
	for _, rule := range run.Rules {
		b.rule(rule)
	}
	out := gosarif.NewRun().WithTool(gosarif.NewTool().WithDriver(b.driver)).WithColumnKind("utf16CodeUnits")
	out.NewlineSequences = []string{"\r\n", "\n", "\r"}
	if root := uris.rootURI(); root != "" {
		out.OriginalUriBaseIds = map[string]gosarif.ArtifactLocation{rootID: *gosarif.NewArtifactLocation().WithURI(root)}
	}
	if run.Category != "" {
		out.AutomationDetails = gosarif.NewRunAutomationDetails().WithID(strings.TrimSuffix(run.Category, "/") + "/")
	}
	for _, result := range run.Results {
		out.Results = append(out.Results, b.result(result))
	}
	out.Invocations = append(out.Invocations, b.invocation(run.Notifications))
	report := gosarif.NewReport()
	report.Schema = schemaURI
	report.Runs = append(report.Runs, out)
	return report
}

// rule returns the index of a rule, which it adds unless the ID is known.
func (b builder) rule(rule Rule) int {
	if index, ok := b.ruleIndex[rule.ID]; ok {
		return index
	}
	summary := cmp.Or(rule.Summary, rule.ID)
	description := cmp.Or(rule.Description, summary)
	out := gosarif.NewReportingDescriptor().WithID(rule.ID).WithName(pascalCase(rule.ID))
	out.ShortDescription = gosarif.NewMultiformatMessageString().WithText(clipped(summary, maxDescription))
	out.FullDescription = gosarif.NewMultiformatMessageString().WithText(clipped(description, maxDescription))
	out.Help = gosarif.NewMultiformatMessageString().WithText(braces.Replace(description))
	if rule.Help != "" {
		// A page takes no arguments, and doubled braces would spoil its code samples.
		out.Help.WithMarkdown(rule.Help)
	}
	out.DefaultConfiguration = gosarif.NewReportingConfiguration().WithLevel(string(rule.Level.orDefault()))
	var tags []string
	for _, tag := range rule.Tags {
		if tag != "" && len(tags) < maxTags && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	if len(tags) > 0 {
		out.Properties = &gosarif.PropertyBag{Tags: tags}
	}
	b.ruleIndex[rule.ID] = len(b.driver.Rules)
	b.driver.Rules = append(b.driver.Rules, out)
	return b.ruleIndex[rule.ID]
}

func (b builder) result(result Result) *gosarif.Result {
	out := gosarif.NewResult().WithRuleID(result.Rule).WithLevel(string(result.Level.orDefault()))
	out.RuleIndex = b.rule(Rule{ID: result.Rule, Level: result.Level})
	out.PartialFingerprints = result.Fingerprints
	primary := b.location(Step{Location: result.Location})
	if result.Symbol != "" {
		primary.AddLogicalLocation(gosarif.NewLogicalLocation().WithFullyQualifiedName(result.Symbol))
	}
	out.AddLocation(primary)
	text := plainText(result.Message)
	for i, related := range result.Related {
		out.AddRelatedLocation(b.location(related).WithID(i + 1))
		text += fmt.Sprintf("\n[%s](%d)", linkText(cmp.Or(related.Message, "related location")), i+1)
	}
	out.Message = gosarif.NewMessage().WithText(text)
	for _, flow := range result.Flows {
		if len(flow.Steps) > 0 {
			out.AddCodeFlow(b.flow(flow))
		}
	}
	for _, fix := range result.Fixes {
		if len(fix.Edits) > 0 {
			out.Fixes = append(out.Fixes, b.fix(fix))
		}
	}
	return out
}

func (b builder) flow(flow Flow) *gosarif.CodeFlow {
	thread := gosarif.NewThreadFlow()
	for _, step := range flow.Steps {
		thread.AddLocation(gosarif.NewThreadFlowLocation().WithLocation(b.location(step)))
	}
	return gosarif.NewCodeFlow().WithMessage(message(flow.Title)).AddThreadFlow(thread)
}

func (b builder) fix(fix Fix) *gosarif.Fix {
	out := gosarif.NewFix().WithDescription(message(fix.Description))
	changes := map[string]*gosarif.ArtifactChange{}
	for _, edit := range fix.Edits {
		artifact := b.artifact(edit.Location.Path)
		change := changes[*artifact.URI]
		if change == nil {
			change = gosarif.NewArtifactChange().WithArtifactLocation(artifact)
			changes[*artifact.URI] = change
			out.AddArtifactChange(change)
		}
		replacement := gosarif.NewReplacement().WithDeletedRegion(region(edit.Location))
		if edit.Text != "" {
			replacement.InsertedContent = gosarif.NewArtifactContent().WithText(edit.Text)
		}
		change.AddReplacement(replacement)
	}
	return out
}

func (b builder) invocation(notifications []Notification) *gosarif.Invocation {
	out := gosarif.NewInvocation().WithExecutionSuccessful(true)
	for _, n := range notifications {
		notification := gosarif.NewNotification().WithLevel(string(n.Level.orDefault()))
		notification.Message = message(cmp.Or(n.Message, string(n.Level.orDefault())))
		if n.Location.Path != "" {
			notification.AddLocation(b.location(Step{Location: n.Location}))
		}
		if n.Level == LevelError {
			out.WithExecutionSuccessful(false)
		}
		out.ToolExecutionNotifications = append(out.ToolExecutionNotifications, notification)
	}
	return out
}

func (b builder) location(step Step) *gosarif.Location {
	out := gosarif.NewLocation().WithMessage(message(step.Message))
	if step.Location.Path != "" {
		out.PhysicalLocation = gosarif.NewPhysicalLocation().
			WithArtifactLocation(b.artifact(step.Location.Path)).WithRegion(region(step.Location))
	}
	return out
}

func (b builder) artifact(path string) *gosarif.ArtifactLocation {
	ref := b.uris.of(path)
	out := gosarif.NewArtifactLocation().WithURI(ref.uri)
	if ref.relative {
		out.URIBaseID = new(rootID)
	}
	return out
}

func region(l Location) *gosarif.Region {
	if l.Line < 1 {
		return nil
	}
	out := gosarif.NewRegion().WithStartLine(l.Line).WithEndLine(max(l.Line, l.EndLine))
	if l.Column > 0 {
		out.WithStartColumn(l.Column)
	}
	if l.EndColumn > 0 {
		out.WithEndColumn(l.EndColumn)
	}
	return out
}

// message returns nil for no text, because GitHub takes no empty strings.
func message(text string) *gosarif.Message {
	if text == "" {
		return nil
	}
	return gosarif.NewMessage().WithText(plainText(text))
}
