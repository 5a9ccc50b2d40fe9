package rules

import (
	"fmt"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/rewrite/migrate"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "bad-version-guard", Category: lint.Abilities, Severity: diag.Warning, BreaksBuild: true, Lane: lint.VersionsLane,
		Summary: "A version guard compares the minor version whatever the major",
		Details: `Minor versions start again at 0 with each major one. A test for "minor at least 25", written for Unreal 4, is
false on every release of Unreal 5, which then compiles the code meant for the oldest engines.

A guard is reported only if it gives the wrong answer on the project's engine, or on a plugin's oldest engine.`,
		Silent: []string{
			"The comparison applies to one major version only, in the same condition or through an earlier or outer one.",
			"The guard is right on the engines in use, even if a future major version would break it.",
			"The engine version is only assumed: code with such a guard is usually still on the engine that it suits.",
			"The condition also depends on a macro whose value is unknown.",
		},
		Bad: `
#if ENGINE_MAJOR_VERSION >= 4 && ENGINE_MINOR_VERSION >= 25`,
		Good: `
#include "Misc/EngineVersionComparison.h"

#if !UE_VERSION_OLDER_THAN(4, 25, 0)`,
		NoModel: "The preprocessor picks the wrong code before anything runs.",
		Run:     badVersionGuard,
	})
}

func badVersionGuard(p *lint.Pass) {
	for _, m := range migrate.Misfires(p.Index, supportOf(p)) {
		if !p.Project.Engine.Known && m.Engine == p.Project.Engine.Version {
			continue
		}
		reportSite(p, m.Site, diag.Finding{
			Severity: diag.Warning, Subject: "version guard for " + m.Threshold.String(),
			Message: fmt.Sprintf("this test for Unreal %s compares the minor version whatever the major, so it is wrongly %t on %s",
				m.Threshold, m.Holds, m.Engine),
			Help: "test " + m.Intended + ", from Misc/EngineVersionComparison.h",
		})
	}
}
