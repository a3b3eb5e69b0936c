"""A smolagents manager that writes code, over two managed agents that share out the apps."""

from smolagents import CodeAgent, ToolCallingAgent

MANAGER_APPS = ("AgentUserInterface", "SystemApp")
PEOPLE_APPS = ("Emails", "Messages", "Chats", "Contacts")


def build(tools, model, instructions):
    def specialist(name, own_tools):
        apps = ", ".join(sorted({tool.name.split("__")[0] for tool in own_tools}))
        return ToolCallingAgent(own_tools, model, name=name, description=f"Works in these apps: {apps}.")

    people = specialist("people", [tool for tool in tools if tool.name.startswith(PEOPLE_APPS)])
    errands = specialist("errands", [tool for tool in tools if not tool.name.startswith(MANAGER_APPS + PEOPLE_APPS)])
    return CodeAgent(
        [tool for tool in tools if tool.name.startswith(MANAGER_APPS)],
        model,
        managed_agents=[people, errands],
        instructions=instructions,
        max_steps=60,
    )
