package project

import (
	"strings"

	"github.com/replint/replint/internal/base/lazy"
	"github.com/replint/replint/internal/front/asset"
)

// Blueprints returns the project's Blueprints. No asset is read until the library is asked something.
// Without a .uproject the evidence is never complete, since the game's Blueprints are elsewhere.
func (p *Project) Blueprints() *asset.Library {
	if p.blueprints == nil {
		return nil
	}
	return p.blueprints()
}

func (d *discovery) library(p *Project, lead *unit) *asset.Library {
	var mounts []asset.Mount
	var redirects []asset.Redirect
	add := func(name string, root *folder) {
		mounts = append(mounts, asset.Mount{Name: name, Dir: root.content})
		redirects = append(redirects, d.readRedirects(root)...)
	}
	if lead.kind == gameUnit {
		add(asset.Game, lead.root)
	}
	for _, plugin := range p.Plugins {
		add(plugin.Name, plugin.folder)
	}
	return asset.NewLibrary(mounts, redirects)
}

// readRedirects collects the renames of a Config folder. Plugins keep them in files named after themselves.
func (d *discovery) readRedirects(root *folder) (redirects []asset.Redirect) {
	f := root.child("Config")
	if f == nil {
		return nil
	}
	for _, path := range f.files[iniFile] {
		file, err := d.Overlay.Read(path)
		if err != nil {
			continue
		}
		entries, _ := parseIni(file)
		for _, e := range entries {
			if redirect, ok := parseRedirect(e); ok {
				redirects = append(redirects, redirect)
			}
		}
	}
	return redirects
}

const moduleRedirects = "activegamenameredirects"

var (
	redirectKinds = map[string]asset.RedirectKind{
		"classredirects": asset.TypeRedirect, "activeclassredirects": asset.TypeRedirect,
		"structredirects": asset.TypeRedirect, "activestructredirects": asset.TypeRedirect,
		"enumredirects": asset.TypeRedirect, "objectredirects": asset.TypeRedirect,
		"functionredirects": asset.FunctionRedirect, "propertyredirects": asset.PropertyRedirect,
		"packageredirects": asset.PackageRedirect, moduleRedirects: asset.PackageRedirect,
	}
	redirectField = lazy.Regexp(`(\w+)\s*=\s*(?:"([^"]*)"|([^\s,()"]+))`)
)

func parseRedirect(e iniEntry) (r asset.Redirect, ok bool) {
	key := strings.ToLower(e.key)
	if r.Kind, ok = redirectKinds[key]; !ok || e.operator == '-' {
		return r, false
	}
	for _, field := range redirectField().FindAllStringSubmatch(e.value, -1) {
		value := field[2] + field[3]
		if key == moduleRedirects && !strings.HasPrefix(value, "/") {
			value = "/Script/" + value
		}
		switch strings.ToLower(field[1]) {
		case "oldname", "oldclassname", "oldstructname", "oldgamename":
			r.Old = strings.Trim(value, ".") // a wildcard is three dots at either end
		case "newname", "newclassname", "newstructname", "newgamename":
			r.New = value
		case "matchsubstring", "matchwildcard":
			r.Substring = IsTrue(value)
		}
	}
	return r, r.Old != "" && r.New != ""
}
