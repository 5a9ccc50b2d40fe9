package report

import (
	"fmt"

	"github.com/replint/replint/internal/base/diag"
)

func hasAssets(assets diag.Assets) bool { return assets.Blueprints+len(assets.Unknown) > 0 }

// whatWasChecked counts the C++ files, or the Blueprints if there are none.
func whatWasChecked(result *diag.Result) string {
	blueprints := 0
	for _, p := range result.Projects {
		blueprints += p.Assets.Blueprints
	}
	if result.Files == 0 && blueprints > 0 {
		return plural(blueprints, "Blueprint")
	}
	return plural(result.Files, "file")
}

// assets writes a project's lines about its Blueprints. A checkout with no assets has none.
func (w *writer) assets(assets diag.Assets) {
	if hasAssets(assets) {
		w.printf("  Blueprints: %d read\n", assets.Blueprints)
	}
	for _, group := range assets.Unknown {
		w.printf("  %s unknown (%s), such as %s\n", plural(group.Count, "asset"), group.Cause, Sanitize(w.workPath(group.First)))
	}
}

type jsonAssets struct {
	Blueprints int                 `json:"blueprints"`
	InSight    bool                `json:"all_in_sight"`
	Unknown    []jsonUnknownAssets `json:"unknown"`
}

type jsonUnknownAssets struct {
	Cause string `json:"cause"`
	Count int    `json:"count"`
	First string `json:"first"`
}

func (w *writer) jsonAssets(assets diag.Assets) *jsonAssets {
	if !hasAssets(assets) {
		return nil
	}
	return &jsonAssets{assets.Blueprints, assets.InSight, convert(assets.Unknown, func(group diag.UnknownAssets) jsonUnknownAssets {
		return jsonUnknownAssets{group.Cause, group.Count, w.workPath(group.First)}
	})}
}

// renderNode is Render for a place in a Blueprint, which has no lines to show.
func (e Excerpt) renderNode(opts Options) string {
	where := place(e.Span, func(path string) string { return RelativePath(opts.WorkDir, path) })
	if e.Label != "" {
		where += ": " + e.Label
	}
	return fmt.Sprintf("%*s%s %s\n", max(e.Gutter, 1), "", blue.paint(opts.Colour, "-->"), Sanitize(where))
}
