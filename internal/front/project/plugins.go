package project

import (
	"slices"
	"strings"
)

// pluginReference is an entry of a descriptor's Plugins. Unreal 4 calls the lists white and black.
type pluginReference struct {
	Name    string
	Enabled bool

	PlatformAllowList, WhitelistPlatforms []string
	PlatformDenyList, BlacklistPlatforms  []string
	targetList
}

// shipsOn reports whether the reference enables its plugin in a packaged build for a platform.
func (r pluginReference) shipsOn(platform string) bool {
	isPlatform := func(name string) bool { return strings.EqualFold(iniPlatform(name), platform) }
	if !r.Enabled || slices.ContainsFunc(slices.Concat(r.PlatformDenyList, r.BlacklistPlatforms), isPlatform) {
		return false
	}
	platforms := slices.Concat(r.PlatformAllowList, r.WhitelistPlatforms)
	return (len(platforms) == 0 || slices.ContainsFunc(platforms, isPlatform)) && r.isPackaged()
}

// targetList limits a plugin or a module to some kinds of target, unless it is empty.
type targetList struct{ TargetAllowList, WhitelistTargets []string }

func (l targetList) isPackaged() bool {
	targets := slices.Concat(l.TargetAllowList, l.WhitelistTargets)
	return len(targets) == 0 || slices.ContainsFunc(targets, func(target string) bool { return !oneOf(target, "Editor", "Program") })
}

// enabledPlugins returns the names of the plugins, the engine's included, that run on a platform.
func (p *Project) enabledPlugins(lead *unit, platform string) (names []string) {
	enable := func(references []pluginReference) {
		for _, r := range references {
			if r.shipsOn(platform) && !oneOf(r.Name, names...) {
				names = append(names, r.Name)
			}
		}
	}
	for _, plugin := range p.Plugins {
		// With no game around it, a plugin is checked as it runs once a game enables it.
		if lead.kind != gameUnit || plugin.descriptor.enabledByDefault() && !lead.descriptor.mentions(plugin.Name) {
			names = append(names, plugin.Name)
		}
	}
	if lead.kind == gameUnit {
		enable(lead.descriptor.Plugins)
	}
	for _, s := range p.shippingTargets() {
		names = append(names, s.added("EnablePlugins")...)
	}
	for i := 0; i < len(names); i++ {
		for _, plugin := range p.Plugins {
			if strings.EqualFold(plugin.Name, names[i]) {
				enable(plugin.descriptor.Plugins)
			}
		}
	}
	return names
}
