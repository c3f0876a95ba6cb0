// Never run: that this compiles shows that each adapter fits its SDK's own types.
import { anthropic } from "@ai-sdk/anthropic";
import { openai } from "@ai-sdk/openai";
import type { BetaRunnableTool } from "@anthropic-ai/sdk/lib/tools/BetaRunnableTool";
import type { Editor } from "@openai/agents";
import { aiApplyPatch, aiTextEditor, anthropicTextEditor, openaiEditor } from "../src/index.js";

openaiEditor(".") satisfies Editor;
anthropicTextEditor(".") satisfies BetaRunnableTool;
openai.tools.applyPatch(aiApplyPatch("."));
anthropic.tools.textEditor_20250728(aiTextEditor("."));
