package project

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/replint/replint/internal/base/source"
)

type unitKind uint8

const (
	sourcesUnit unitKind = iota // code under no descriptor
	pluginUnit                  // a plugin outside any project
	gameUnit                    // a .uproject with its plugins
)

// unit is a tree of folders that always belong to the same project.
type unit struct {
	kind       unitKind
	root       *folder
	descriptor *descriptor // nil for a sourcesUnit
	places     []place
	modules    []*Module
	plugins    []*Plugin
	targets    []string
}

// place is a folder and what it lies in.
type place struct {
	folder *folder
	plugin *Plugin
	module *Module
	vendor vendor
}

// divide assigns a folder, and all below it, to units, plugins and modules.
func (d *discovery) divide(f *folder, u *unit, at place) {
	switch {
	case f.has(projectFile):
		u = d.newUnit(gameUnit, f, d.chooseDescriptor(f, projectFile))
		at = place{vendor: at.vendor}
	case f.has(pluginFile) && (u == nil || u.kind != gameUnit):
		u = d.newUnit(pluginUnit, f, d.chooseDescriptor(f, pluginFile))
	case u == nil || f.config != f.parent.config:
		u = d.newUnit(sourcesUnit, f, nil)
	}
	at.folder = f
	sign := ""
	if f.parent != nil && oneOf(filepath.Base(f.path), "ThirdParty", "Third_Party", "Third-Party", "3rdParty") {
		sign = "its name says so"
	}
	if f.has(pluginFile) {
		at.plugin, at.module = d.newPlugin(u, f), nil
		sign = cmp.Or(sign, at.plugin.storeSign)
	}
	at.vendor = at.vendor.at(f.path, f.outerConfig(), sign)
	for _, path := range slices.Backward(f.files[buildFile]) {
		at.module = &Module{Name: source.Stem(source.Stem(path)), Root: f.path, BuildFile: path, Plugin: at.plugin}
		listing := u.descriptor
		if at.plugin != nil {
			listing = at.plugin.descriptor
		}
		at.module.EditorOnly = listing.keepsInEditor(at.module.Name) || u.kind == gameUnit && u.descriptor.keepsPluginInEditor(at.plugin)
		u.modules = append(u.modules, at.module)
	}
	if at.plugin == nil {
		u.targets = append(u.targets, f.files[targetFile]...)
	}
	u.places = append(u.places, at)
	for _, child := range f.children {
		d.divide(child, u, at)
	}
}

func (d *discovery) newUnit(kind unitKind, root *folder, desc *descriptor) *unit {
	u := &unit{kind: kind, root: root, descriptor: desc}
	d.units = append(d.units, u)
	return u
}

// chooseDescriptor reads the descriptor that PATH named, or else the folder's first.
func (d *discovery) chooseDescriptor(f *folder, kind fileKind) *descriptor {
	path := f.files[kind][0]
	for _, s := range d.scopes {
		if slices.Contains(f.files[kind], s.descriptor) {
			path = s.descriptor
		}
	}
	return readDescriptor(d.disk, path)
}

func (d *discovery) newPlugin(u *unit, f *folder) *Plugin {
	desc := u.descriptor
	if u.kind == gameUnit {
		desc = d.chooseDescriptor(f, pluginFile)
	}
	plugin := &Plugin{Name: source.Stem(desc.path), Root: f.path, descriptor: desc, folder: f}
	plugin.OldestEngine = f.config.OldestEngine(plugin.Name)
	// Outside a project, a store's marks mean only that this is the seller's own copy.
	switch {
	case f.config.FirstParty(f.path):
	case oneOf(filepath.Base(filepath.Dir(f.path)), "Marketplace"):
		plugin.storeSign = "it is in a Marketplace folder"
	case u.kind == gameUnit && f != u.root && desc.bought():
		plugin.storeSign = "its descriptor marks it as installed from a store"
	}
	plugin.Marketplace = plugin.storeSign != ""
	u.plugins = append(u.plugins, plugin)
	return plugin
}

// pluginDirectories returns the folders outside a project in which its descriptor says to look for plugins.
func (u *unit) pluginDirectories() []string {
	if u.kind != gameUnit {
		return nil
	}
	var dirs []string
	for _, dir := range u.descriptor.AdditionalPluginDirectories {
		dirs = append(dirs, fromDescriptor(u.root.path, dir))
	}
	return dirs
}

// fromDescriptor returns the absolute form of a path that a descriptor in dir gives.
func fromDescriptor(dir, path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
