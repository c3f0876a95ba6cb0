package syntax

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"
)

// maxData is below maxParsed because a document's tree is up to 150 times its text.
const maxData = 1 << 20

func tomlProblems(text string) ([]Problem, error) {
	if strings.Count(text, "=") > maxTOMLKeys {
		return nil, fmt.Errorf("the file has more than %d keys", maxTOMLKeys)
	}
	err := toml.Unmarshal([]byte(text), new(map[string]any))
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		return []Problem{{line, clip(strings.TrimPrefix(fault.Error(), "toml: "))}}, nil
	}
	return nil, err
}

// maxTOMLKeys bounds the library's search for a repeated key, which grows with the square of their number.
const maxTOMLKeys = 20_000

// parseYAML returns the documents of text, with aliases and tags left as they are, or the first error.
// A template, such as a Helm chart's, is no YAML until it is filled in, and has neither.
func parseYAML(text string) ([]*yaml.Node, []Problem, error) {
	for _, line := range linesOf(text) {
		if line = strings.TrimLeft(line, " "); strings.HasPrefix(line, "{{-") || strings.HasPrefix(line, "{%") {
			return nil, nil, nil
		}
	}
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		document := new(yaml.Node)
		err := decoder.Decode(document)
		if fault, ok := errors.AsType[*yaml.LoadError](err); ok {
			return nil, []Problem{{min(max(fault.Mark.Line, 1), lineAt(text, len(text)-1)), clip(fault.Message)}}, nil
		}
		if errors.Is(err, io.EOF) {
			return documents, nil, nil
		}
		if err != nil {
			return nil, nil, err
		}
		documents = append(documents, document)
	}
}

// yamlWorsens judges a change to a text that has repeated keys, which many programs let pass. One with an error of syntax is not judged.
func yamlWorsens(c change, was, now []Problem) Verdict {
	if _, broken, _ := parseYAML(c.before); broken != nil {
		return Verdict{}
	}
	if _, broken, _ := parseYAML(c.after); broken != nil {
		return Verdict{Problem: &broken[0]}
	}
	if len(now) <= len(was) {
		return Verdict{}
	}
	first, _ := c.lines()
	return Verdict{Problem: &now[max(slices.IndexFunc(now, func(p Problem) bool { return p.Line >= first }), 0)]}
}

// yamlProblems finds the first error of syntax, or else the keys that a mapping
// has twice, which is what a line at the wrong depth often comes to.
func yamlProblems(text string) ([]Problem, error) {
	nodes, found, err := parseYAML(text)
	for len(nodes) > 0 && len(found) < maxProblems {
		node := nodes[0]
		nodes = append(nodes[1:], node.Content...)
		seen := map[[2]string]bool{}
		for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
			key := node.Content[i]
			name := [2]string{key.Tag, key.Value}
			if seen[name] && key.Kind == yaml.ScalarNode && key.Value != "<<" {
				found = append(found, Problem{key.Line, clip(fmt.Sprintf("the key %q is repeated", key.Value))})
			}
			seen[name] = true
		}
	}
	return found, err
}
