package harness

func pi() Harness {
	t := tools{
		read: "read", write: "write", edit: "edit",
		path: "path", content: "content", list: "edits", old: "oldText", new: "newText",
		missed: []string{"Could not find", "Found "}, guesses: sameWords,
	}
	return Harness{Name: "pi", Title: "pi", wire: wirePi, hook: &protocol{answerShim(t), sampleShim(t)}, turns: shimTurns()}
}

func wirePi(s Site, o Options) wiring {
	w := wiring{
		own: []ownFile{{
			dir: s.pick(o, inHome("PI_CODING_AGENT_DIR", ".pi/agent", ""), ".pi"), name: "extensions/darn.ts", text: shimText(s.Program, "pi", shimConstants(o), "ask.js", "pi.js"),
		}},
		todo: []string{"Restart pi."},
	}
	if !o.User {
		w.todo = []string{"Start pi here and trust the project: it ignores .pi/ until then."}
	}
	return w
}
