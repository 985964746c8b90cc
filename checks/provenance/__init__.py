"""Where a report's facts came from: tool calls, the agent's past, and the agents upstream of it."""
