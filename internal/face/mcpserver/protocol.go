package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
)

// A protocol answers the methods of MCP that a server of tools has, with mcp-go's messages.
//
// mcp-go's package server would do that too. But it imports a JSON Schema validator that compiles
// five schemas as the program starts, which doubles the time of every hook and command.
type protocol struct {
	session      *session
	self         mcp.Implementation
	instructions string
	tools        []mcp.Tool // by name
	handlers     map[string]handler
	rootsChanged func()
}

func (p *protocol) add(definition mcp.Tool, h handler) {
	p.handlers[definition.Name] = h
	p.tools = append(p.tools, definition)
	slices.SortFunc(p.tools, func(a, b mcp.Tool) int { return strings.Compare(a.Name, b.Name) })
}

// statelessKey holds the _meta of a request of 2026-07-28 or later, which takes the place of initialize.
type statelessKey struct{}

func isStateless(ctx context.Context) bool { return ctx.Value(statelessKey{}) != nil }

// An rpcError is a request's failure in the protocol. A tool's failure is a result.
type rpcError = mcp.JSONRPCErrorDetails

// answer returns the response to line, of which msg is the head, or nil if none is due.
func (p *protocol) answer(ctx context.Context, msg message, line []byte) (response mcp.JSONRPCMessage) {
	defer func() {
		if fault := recover(); fault != nil {
			response = mcp.NewJSONRPCError(msg.ID, mcp.INTERNAL_ERROR, fmt.Sprint("a bug in darn: ", fault), nil)
		}
	}()
	switch {
	case msg.JSONRPC != mcp.JSONRPC_VERSION && !json.Valid(line):
		return mcp.NewJSONRPCError(msg.ID, mcp.PARSE_ERROR, "the message is not JSON", nil)
	case msg.JSONRPC != mcp.JSONRPC_VERSION || msg.badID:
		return mcp.NewJSONRPCError(msg.ID, mcp.INVALID_REQUEST, "the message is no request of JSON-RPC 2.0", nil)
	case msg.ID.IsNil():
		if msg.Method == mcp.MethodNotificationRootsListChanged {
			p.rootsChanged()
		}
		return nil
	}
	var meta mcp.Meta
	_ = json.Unmarshal(msg.Params.Meta, &meta) // most requests have none
	if version := meta.ProtocolVersion(); mcp.IsModernProtocol(version) {
		if meta.ClientCapabilities() == nil {
			return mcp.NewJSONRPCError(msg.ID, mcp.INVALID_PARAMS, "missing or invalid _meta field "+mcp.MetaKeyClientCapabilities, nil)
		}
		if !mcp.IsValidProtocolVersion(version) {
			unsupported := mcp.UnsupportedProtocolVersionError{Version: version, Supported: mcp.ValidProtocolVersions}.JSONRPCError()
			unsupported.ID = msg.ID
			return unsupported
		}
		ctx = context.WithValue(ctx, statelessKey{}, &meta)
	}
	result, err := p.run(ctx, msg, line)
	if err != nil {
		return mcp.NewJSONRPCError(msg.ID, err.Code, err.Message, nil)
	}
	if isStateless(ctx) {
		p.stamp(result)
	}
	return mcp.NewJSONRPCResultResponse(msg.ID, result)
}

func (p *protocol) run(ctx context.Context, msg message, line []byte) (mcp.ResultMetadata, *rpcError) {
	switch method, stateless := mcp.MCPMethod(msg.Method), isStateless(ctx); {
	case method == mcp.MethodToolsCall:
		return p.call(ctx, line)
	case method == mcp.MethodToolsList:
		return &mcp.ListToolsResult{Tools: p.tools}, nil
	case method == mcp.MethodInitialize && !stateless:
		var request mcp.InitializeRequest
		if err := json.Unmarshal(line, &request); err != nil {
			return nil, &rpcError{Code: mcp.INVALID_REQUEST, Message: err.Error()}
		}
		p.session.introduce(request.Params.ClientInfo.Name, request.Params.Capabilities)
		version := mcp.NegotiateLegacyVersion(request.Params.ProtocolVersion)
		return &mcp.InitializeResult{ProtocolVersion: version, ServerInfo: p.self, Capabilities: capabilities(), Instructions: p.instructions}, nil
	case method == mcp.MethodPing && !stateless:
		return &mcp.Result{}, nil
	case method == mcp.MethodServerDiscover && stateless:
		return &mcp.DiscoverResult{SupportedVersions: mcp.ValidProtocolVersions, Capabilities: capabilities(), Instructions: p.instructions}, nil
	case method == mcp.MethodSubscriptionsListen && stateless:
		// The tools never change, so a subscription is granted nothing, and ends at once.
		p.session.notify(mcp.MethodNotificationSubscriptionsAcknowledged, map[string]any{
			"_meta": map[string]any{mcp.MetaKeySubscriptionID: msg.ID}, "notifications": mcp.SubscriptionFilter{},
		})
		result := &mcp.SubscriptionsListenResult{}
		result.EnsureResultMeta().SetSubscriptionID(msg.ID)
		return result, nil
	}
	return nil, &rpcError{Code: mcp.METHOD_NOT_FOUND, Message: fmt.Sprintf("there is no method %q in this revision of the protocol", msg.Method)}
}

func (p *protocol) call(ctx context.Context, line []byte) (mcp.ResultMetadata, *rpcError) {
	var request mcp.CallToolRequest
	if err := json.Unmarshal(line, &request); err != nil {
		return nil, &rpcError{Code: mcp.INVALID_REQUEST, Message: err.Error()}
	}
	handle, ok := p.handlers[request.Params.Name]
	if !ok {
		return nil, &rpcError{Code: mcp.INVALID_PARAMS, Message: fmt.Sprintf("tool '%s' not found", request.Params.Name)}
	}
	result, err := handle(ctx, request)
	if err != nil {
		return nil, &rpcError{Code: mcp.INTERNAL_ERROR, Message: err.Error()}
	}
	return result, nil
}

// stamp adds what a stateless client is told in every result.
func (p *protocol) stamp(result mcp.ResultMetadata) {
	if result.GetResultType() == "" {
		result.SetResultType(mcp.ResultTypeComplete)
	}
	result.EnsureResultMeta().SetServerInfo(p.self)
	if list, ok := result.(mcp.CacheHintSetter); ok {
		list.SetCacheHints(0, mcp.CacheScopePrivate)
	}
}

func capabilities() (c mcp.ServerCapabilities) {
	c.Tools = &struct {
		ListChanged bool `json:"listChanged,omitempty"`
	}{}
	return c
}

// inputRequired ends a stateless call with a question. The client calls again with the answer under id, and with state.
func inputRequired(state, id string, question mcp.InputRequest) *mcp.CallToolResult {
	return &mcp.CallToolResult{
		Result:               mcp.Result{ResultType: mcp.ResultTypeInputRequired},
		MultiRoundTripResult: mcp.MultiRoundTripResult{InputRequests: mcp.InputRequests{id: question}, RequestState: state},
	}
}

// inputResponse returns the answer that a call brings under id. It is empty if there is none that fits the method.
func inputResponse(request mcp.CallToolRequest, id string, method mcp.MCPMethod) mcp.InputResponse {
	if answer, ok := request.Params.InputResponses[id]; ok && answer.DecodeFor(method) == nil {
		return answer
	}
	return mcp.InputResponse{}
}
