package driver

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

// readAssets reads the tables of the project's assets while its C++ is parsed. The channel is closed when that is done.
func (u *Unit) readAssets() <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		u.guard("reading assets", func() { u.Project.Blueprints().Census() })
	}()
	return done
}

// adaptToBlueprint rewords a finding that lies in an asset, and reports whether it is wanted there. The message names the
// node, since most formats have only a file and a line.
func (u *Unit) adaptToBlueprint(f *diag.Finding) bool {
	how, reports := lint.BlueprintPolicy(f.Rule)
	if how.Lowered {
		f.Severity = max(diag.Note, f.Severity-1)
	}
	f.Severity, f.Help, f.Fix = min(f.Severity, how.Severity), cmp.Or(how.Help, f.Help), nil
	// See assume.AssetsNameWhatTheyUse.
	if f.Severity > diag.Note && u.Project.Blueprints().OnlyUsedWith(f.Span.File.Path, reference.AboutUsage().TestModule) {
		f.Severity, f.Message = diag.Note, f.Message+"; only levels with functional tests are seen to use this Blueprint"
	}
	if way := f.Span.Node().String(); way != "" {
		f.Message += " (at " + way + ")"
	}
	return reports && u.Project.Asset(f.Span.File.Path).Reported
}

// countAssets also names the classes that unknown assets may hold, so that their entries stay in a baseline.
func (u *Unit) countAssets(summary *diag.Project) {
	assets := diag.Assets{Blueprints: len(u.Program.Blueprints()), InSight: u.Program.AssetsInSight()}
	for _, unread := range u.Blueprints.Unread() {
		cause := unread.Cause.String()
		i := slices.IndexFunc(assets.Unknown, func(group diag.UnknownAssets) bool { return group.Cause == cause })
		if i < 0 {
			i, assets.Unknown = len(assets.Unknown), append(assets.Unknown, diag.UnknownAssets{Cause: cause, First: unread.Path})
		}
		assets.Unknown[i].Count++
		summary.Unread = append(summary.Unread, strings.TrimSuffix(filepath.Base(unread.Path), filepath.Ext(unread.Path))+"_C")
	}
	slices.SortFunc(assets.Unknown, func(a, b diag.UnknownAssets) int { return cmp.Compare(a.Cause, b.Cause) })
	summary.Assets = assets
}

// capFromBlueprint gives a finding in C++ no more weight than it would have in the Blueprint where its call path starts.
func capFromBlueprint(f *diag.Finding) {
	startsInAsset := func(flow diag.Flow) bool { return len(flow.Steps) > 0 && flow.Steps[0].Span.Node() != nil }
	if how, reports := lint.BlueprintPolicy(f.Rule); reports && slices.ContainsFunc(f.Flows, startsInAsset) {
		f.Severity = min(f.Severity, how.Severity)
	}
}
