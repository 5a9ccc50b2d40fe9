package index

import (
	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/reference"
)

var noClass Class

func (c *Class) members() *Class {
	if c == nil {
		return &noClass
	}
	c.membersOnce.Do(func() {
		c.fieldNamed, c.methodNamed = map[string]*Field{}, map[string][]*Function{}
		if c.Engine != nil {
			c.addEngineFields()
			return
		}
		if c.Decl != nil {
			c.addDeclaredMembers()
		}
		for _, b := range c.bodies {
			c.addDefinition(b)
		}
	})
	return c
}

func (c *Class) addField(f *Field) {
	if c.fieldNamed[f.Name] == nil {
		c.fields, c.fieldNamed[f.Name] = append(c.fields, f), f
	}
}

func (c *Class) addMethod(fn *Function) {
	c.methods, c.methodNamed[fn.Name] = append(c.methods, fn), append(c.methodNamed[fn.Name], fn)
}

func (c *Class) addEngineFields() {
	c.engineMethods = map[string]*reference.Member{}
	for i, member := range c.Engine.Members {
		if member.Method {
			c.engineMethods[member.Name] = &c.Engine.Members[i]
		} else {
			c.addField(&Field{Name: member.Name, Class: c, engineType: member.Type})
		}
	}
	for i := range c.Engine.Properties {
		property := &c.Engine.Properties[i]
		c.addField(&Field{Name: property.Name, Class: c})
		c.fieldNamed[property.Name].Property = property
	}
}

func (c *Class) addDeclaredMembers() {
	for _, v := range c.Decl.Fields {
		f := &Field{Name: v.Name, Class: c, Decl: v}
		if c.addField(f); f.NotifyName() != "" {
			c.notifying = append(c.notifying, f)
		}
	}
	for _, decl := range c.Decl.Methods {
		fn := &Function{Name: decl.Name, Class: c, Decl: decl, File: c.File, ix: c.ix}
		if c.addMethod(fn); decl.Reflection != nil && fn.implementationName() != "" {
			if c.implemented == nil {
				c.implemented = map[string]*Function{}
			}
			c.implemented[fn.implementationName()] = fn
		}
	}
}

// addDefinition pairs a body with its declaration: the same one, or the overload with the most similar parameters.
func (c *Class) addDefinition(b *body) {
	var best *Function
	bestScore := -1
	overloads := c.methodNamed[b.def.Name]
	for _, fn := range overloads {
		score := 0
		switch {
		case fn.Decl == b.def:
			score = 1 << 30
		case fn.Def != nil || fn.Decl.Body != nil:
			continue
		case len(overloads) > 1:
			score = similarity(fn.Decl, b.def)
		}
		if score > bestScore {
			best, bestScore = fn, score
		}
	}
	if best == nil {
		best = &Function{Name: b.def.Name, Class: c, ix: c.ix}
		c.addMethod(best)
	}
	best.Def, best.File, b.function = b.def, b.file, best
}

func similarity(decl, def *cppparse.Function) int {
	declared, defined := decl.Params(), def.Params()
	if len(declared) != len(defined) {
		return 0
	}
	score := 1
	if decl.Const == def.Const {
		score++
	}
	for i := range declared {
		if declared[i].Type.Name == defined[i].Type.Name {
			score += 2
		}
	}
	return score
}
