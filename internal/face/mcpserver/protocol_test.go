package mcpserver

import (
	"encoding/json"
	"io"
	"strings"
	"testing"
)

func TestEachMethodInEachGeneration(t *testing.T) {
	const stateless = `"params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}`
	c := connect(t, Options{}, nil)
	for request, answers := range map[string][]string{
		`"method":"initialize","params":{"protocolVersion":"2024-11-05"}`: {`"protocolVersion":"2024-11-05","capabilities":{"tools":{}}`},
		`"method":"initialize","params":{"protocolVersion":"1999"}`:       {`"protocolVersion":"2025-11-25"`},
		`"method":"initialize",` + stateless:                              {`-32601`},
		`"method":"ping"`:                                                 {`"id":"x","result":{}`},
		`"method":"ping",` + stateless:                                    {`-32601`},
		`"method":"prompts/list"`:                                         {`-32601`},
		`"method":"server/discover"`:                                      {`-32601`},
		`"method":"server/discover",` + stateless:                         {`"ttlMs":0`},
		`"method":"subscriptions/listen",` + stateless:                    {`subscriptions/acknowledged`, `subscriptionId":"x"`},
		`"method":"tools/call","params":[]`:                               {`-32600`},

		`"method":"tools/list",` + strings.Replace(stateless, "2026", "2126", 1): {`"supported":["2026-07-28"`},
		`"method":"tools/list",` + strings.Replace(stateless, "{}", "null", 1):   {`-32602`},
	} {
		if _, err := io.WriteString(c.in, `{"jsonrpc":"2.0","id":"x",`+request+"}\n"); err != nil {
			t.Fatal(err)
		}
		for _, want := range answers {
			var got json.RawMessage
			if err := c.out.Decode(&got); err != nil || !strings.Contains(string(got), want) {
				t.Errorf("%s gave %.300s, %v; want %s", request, got, err, want)
			}
		}
	}
}
