package sarif

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	schemaURI = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	language  = "en-US"
)

// builder turns a Run into the standard's objects.
type builder struct {
	uris      *uris
	driver    *toolComponent
	ruleIndex map[string]int
}

func build(run Run, uris *uris) sarifLog {
	driver := &toolComponent{Name: run.Tool, Version: run.Version, Language: language, Rules: []reportingDescriptor{}}
	b := builder{uris: uris, driver: driver, ruleIndex: map[string]int{}}
	for _, rule := range run.Rules {
		b.rule(rule)
	}
	out := runObject{
		Tool: tool{driver}, Language: language, ColumnKind: "utf16CodeUnits", NewlineSequences: []string{"\r\n", "\n", "\r"},
		Results: make([]resultObject, len(run.Results)),
	}
	if root := uris.rootURI(); root != "" {
		out.OriginalURIBaseIDs = map[string]artifactLocation{rootID: {URI: root}}
	}
	if run.Category != "" {
		out.AutomationDetails.ID = strings.TrimSuffix(run.Category, "/") + "/"
	}
	for i, result := range run.Results {
		out.Results[i] = b.result(result)
	}
	out.Invocations = []invocation{b.invocation(run.Notifications)}
	return sarifLog{Schema: schemaURI, Version: "2.1.0", Runs: []runObject{out}}
}

// rule returns the index of a rule, which it adds unless the ID is known.
func (b builder) rule(rule Rule) int {
	if index, ok := b.ruleIndex[rule.ID]; ok {
		return index
	}
	summary := cmp.Or(rule.Summary, rule.ID)
	description := cmp.Or(rule.Description, summary)
	out := reportingDescriptor{
		ID: rule.ID, Name: pascalCase(rule.ID),
		ShortDescription: message{Text: clipped(summary, maxDescription)},
		FullDescription:  message{Text: clipped(description, maxDescription)},
		// A page takes no arguments, and doubled braces would spoil its code samples.
		Help:                 message{Text: braces.Replace(description), Markdown: rule.Help},
		DefaultConfiguration: reportingConfiguration{Enabled: true, Level: rule.Level.orDefault()},
	}
	for _, tag := range rule.Tags {
		if tags := out.Properties.Tags; tag != "" && len(tags) < maxTags && !slices.Contains(tags, tag) {
			out.Properties.Tags = append(tags, tag)
		}
	}
	b.ruleIndex[rule.ID] = len(b.driver.Rules)
	b.driver.Rules = append(b.driver.Rules, out)
	return b.ruleIndex[rule.ID]
}

func (b builder) result(result Result) resultObject {
	primary := b.location(Step{Location: result.Location})
	if result.Symbol != "" {
		primary.LogicalLocations = []logicalLocation{{result.Symbol}}
	}
	out := resultObject{
		RuleID: result.Rule, RuleIndex: b.rule(Rule{ID: result.Rule, Level: result.Level}), Kind: "fail", Level: result.Level.orDefault(),
		Message: messageOf(result.Message), Locations: []locationObject{primary}, PartialFingerprints: result.Fingerprints,
	}
	for i, related := range result.Related {
		location := b.location(related)
		location.ID = i + 1
		out.RelatedLocations = append(out.RelatedLocations, location)
		out.Message.Text += fmt.Sprintf("\n[%s](%d)", linkText(cmp.Or(related.Message, "related location")), location.ID)
	}
	for _, flow := range result.Flows {
		if len(flow.Steps) > 0 {
			out.CodeFlows = append(out.CodeFlows, b.flow(flow))
		}
	}
	for _, fix := range result.Fixes {
		if len(fix.Edits) > 0 {
			out.Fixes = append(out.Fixes, b.fix(fix))
		}
	}
	return out
}

func (b builder) flow(flow Flow) codeFlow {
	var thread threadFlow
	for _, step := range flow.Steps {
		thread.Locations = append(thread.Locations, threadFlowLocation{Importance: "important", Location: b.location(step)})
	}
	return codeFlow{Message: messageOf(flow.Title), ThreadFlows: []threadFlow{thread}}
}

func (b builder) fix(fix Fix) fixObject {
	out := fixObject{Description: messageOf(fix.Description)}
	changes := map[string]*artifactChange{}
	for _, edit := range fix.Edits {
		artifact := b.artifact(edit.Location.Path)
		change := changes[artifact.URI]
		if change == nil {
			change = &artifactChange{ArtifactLocation: artifact}
			changes[artifact.URI] = change
			out.ArtifactChanges = append(out.ArtifactChanges, change)
		}
		change.Replacements = append(change.Replacements, replacement{regionOf(edit.Location), artifactContent{edit.Text}})
	}
	return out
}

func (b builder) invocation(notifications []Notification) invocation {
	out := invocation{ExecutionSuccessful: true}
	for _, n := range notifications {
		level := n.Level.orDefault()
		notification := notificationObject{Level: level, Message: messageOf(cmp.Or(n.Message, string(level)))}
		if n.Location.Path != "" {
			notification.Locations = []locationObject{b.location(Step{Location: n.Location})}
		}
		out.ExecutionSuccessful = out.ExecutionSuccessful && level != LevelError
		out.ToolExecutionNotifications = append(out.ToolExecutionNotifications, notification)
	}
	return out
}

func (b builder) location(step Step) locationObject {
	out := locationObject{Message: messageOf(step.Message)}
	if step.Location.Path != "" {
		out.PhysicalLocation = physicalLocation{b.artifact(step.Location.Path), regionOf(step.Location)}
	}
	return out
}

func (b builder) artifact(path string) artifactLocation {
	ref := b.uris.of(path)
	if ref.relative {
		return artifactLocation{URI: ref.uri, URIBaseID: rootID}
	}
	return artifactLocation{URI: ref.uri}
}

func regionOf(l Location) region {
	if l.Line < 1 {
		return region{}
	}
	return region{StartLine: l.Line, EndLine: max(l.Line, l.EndLine), StartColumn: max(l.Column, 0), EndColumn: max(l.EndColumn, 0)}
}

func messageOf(text string) message { return message{Text: plainText(text)} }
