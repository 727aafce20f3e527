package source

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/govverify/govverify/verify/internal/model"
)

// productFiles holds one configuration for each product. Of two that claim an entry, the first by name has it.
//
//go:embed products/*.yaml
var productFiles embed.FS

// maxSources is how many descriptions one product may have.
const maxSources = 16

// A Product is one that is read without configuration. It is compiled when an entry first
// might be its own, since compiling them all would take as long as a small audit.
type Product struct {
	// Descriptions returns those of the product's logs, in the order in which they are tried.
	Descriptions func() []*Description

	text []byte
	// room gives each description's producer its address before it is compiled.
	room [maxSources]Description
}

// Products returns the built-in products. There are at most 64.
var Products = sync.OnceValue(func() (products []*Product) {
	names, _ := fs.Glob(productFiles, "products/*.yaml") // The pattern is well formed.
	for _, name := range names {
		p := new(Product)
		p.text, _ = productFiles.ReadFile(name) // It has just been listed.
		p.Descriptions = sync.OnceValue(func() []*Description {
			descriptions, err := p.compile()
			if err != nil {
				panic(fmt.Sprintf("%s, which is built in: %v", name, err))
			}
			return descriptions
		})
		products = append(products, p)
	}
	return products
})

// Producers lists govverify's own, those of the user's descriptions and those of the built-in products.
func Producers(described ...*Description) []*model.Producer {
	list := []*model.Producer{Native, Witness, Hook, Prompt, RunAudit, RunOutcome}
	for _, d := range described {
		list = append(list, &d.Producer)
	}
	for _, p := range Products() {
		for i := range p.room {
			list = append(list, &p.room[i].Producer)
		}
	}
	return list
}

func (p *Product) compile() (descriptions []*Description, err error) {
	text, err := toJSON(p.text)
	if err != nil {
		return nil, err
	}
	var file struct {
		Sources []*Spec `json:"sources"`
	}
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	if len(file.Sources) > maxSources {
		return nil, fmt.Errorf("it has more than %d sources", maxSources)
	}
	for i, spec := range file.Sources {
		d, mistakes := Compile(spec)
		if mistakes != nil {
			return nil, fmt.Errorf("source %d: %v", i+1, mistakes)
		}
		p.room[i] = *d
		descriptions = append(descriptions, &p.room[i])
	}
	return descriptions, nil
}

func toJSON(text []byte) ([]byte, error) {
	var document any
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	return json.Marshal(document)
}
