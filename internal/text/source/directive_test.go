package source

import "testing"

func TestDirectivesAreToldInEverySpelling(t *testing.T) {
	for want, lines := range map[Directive][]string{
		Starts: {
			"#if A", "#ifndef A", "ifeq ($(A),1)", "  {% for a in b %}", "{{- if .A }}", "{{#each a}}", "{#if a}",
			"<% unless a %>", "@foreach ($a as $b)", "<?php if ($a): ?>", "{% block a %}", `{{ define "a" }}`, "define a",
		},
		Branches: {"#elif A", "{:else}", "{%- else -%}", "<% elsif a %>", "@else"},
		Stops:    {"#endif // A", "endif", "{% endfor %}", "{{ end }}", "{/if}", "{{/each}}", "<% end %>", "@endif", "endef"},
		NoDirective: {
			"", "if a {", "end", "# if it fails", "#endregion", "#define A 1", "define(a)", "@iface", "{ for: 1 }", "{{ iframe }}", "{% if a %}b{% endif %}",
		},
	} {
		for _, line := range lines {
			if got := DirectiveOf(line); got != want {
				t.Errorf("%q is %d, want %d", line, got, want)
			}
		}
	}
}
