package settings

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/tailscale/hujson"
)

const space = " \t\r\n"

// An item is a member of an object or an element of an array.
type item struct {
	start int // of the key, if it has one
	value *hujson.Value
}

func items(v *hujson.Value) []item {
	var all []item
	switch c := v.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			all = append(all, item{c.Members[i].Name.StartOffset, &c.Members[i].Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			all = append(all, item{c.Elements[i].StartOffset, &c.Elements[i]})
		}
	}
	return all
}

// comma returns the offset of the comma that follows the item, or -1.
func (d *JSON) comma(it item) int {
	if i := it.value.EndOffset + len(it.value.AfterExtra); d.text[i] == ',' {
		return i
	}
	return -1
}

// margin returns the indentation of the line that holds offset, and whether only that precedes offset.
func (d *JSON) margin(offset int) (indent string, first bool) {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	rest := strings.TrimLeft(line, " \t")
	return line[:len(line)-len(rest)], rest == ""
}

// indentStep returns one level of the document's indentation.
func (d *JSON) indentStep() string {
	if top := items(&d.root); len(top) > 0 {
		if indent, first := d.margin(top[0].start); first && indent != "" {
			return indent
		}
	}
	return "  "
}

// withItem returns the text with label and v as the last item of parent, laid out like its siblings.
func (d *JSON) withItem(parent *hujson.Value, label string, v any) string {
	nl, step, closer := newline(d.text), d.indentStep(), parent.EndOffset-1
	indent, _ := d.margin(parent.StartOffset)
	block := func(indent string) string {
		var out bytes.Buffer
		_ = json.Indent(&out, []byte(compact(v)), indent, step) // compact gives valid JSON
		return nl + indent + label + strings.ReplaceAll(out.String(), "\n", nl)
	}
	// A new line goes after the comments that end the parent.
	at := len(strings.TrimRight(d.text[:closer], space))
	lineEnd := strings.IndexAny(d.text[at:closer], "\r\n")
	at += max(lineEnd, 0)

	siblings := items(parent)
	if len(siblings) == 0 {
		if lineEnd < 0 {
			return d.text[:at] + block(indent+step) + nl + indent + d.text[closer:]
		}
		return d.text[:at] + block(indent+step) + d.text[at:]
	}
	last := siblings[len(siblings)-1]
	end, before, after := last.value.EndOffset, ",", ""
	if comma := d.comma(last); comma >= 0 {
		end, before, after = comma+1, "", ","
	}
	if indent, first := d.margin(last.start); first {
		return d.text[:end] + before + d.text[end:at] + block(indent) + after + d.text[at:]
	}
	return d.text[:end] + before + " " + label + compact(v) + after + d.text[end:]
}

// withoutItem returns the text without the ith item of parent. It undoes withItem, and keeps every comment around the item.
func (d *JSON) withoutItem(parent *hujson.Value, i int) string {
	siblings := items(parent)
	it := siblings[i]
	rest := d.text[it.value.EndOffset:]
	comma := d.comma(it)
	if comma >= 0 {
		rest = d.text[it.value.EndOffset:comma] + d.text[comma+1:]
	}
	head := strings.TrimRight(d.text[:it.start], " \t")
	// The item's line goes with it, unless what follows would join a line comment.
	above := strings.TrimSuffix(strings.TrimSuffix(head, "\n"), "\r")
	endsLine := strings.ContainsAny(strings.TrimLeft(rest, " \t")[:1], "\r\n")
	if endsLine || strings.HasSuffix(above, ",") && !strings.Contains(above[strings.LastIndexByte(above, '\n')+1:], "//") {
		head = above
	}
	if comma < 0 && i > 0 {
		previous := d.comma(siblings[i-1])
		head = head[:previous] + head[previous+1:]
	}
	return head + rest
}
