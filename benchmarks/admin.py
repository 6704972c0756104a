"""A whole task on a stock Django admin with 150 users, from the browser's start to the last confirmation."""

from benchmarks.harness import CDP_ENGINE, get_median_cost, print_table
from tests.support.admin_task import add_user_with_groups, delete_staff_matching, log_in
from tests.support.django_admin import start_admin


async def run_task(harness, command):
    with start_admin(harness.create_workspace(), users=150) as admin:
        async with harness.start_server(CDP_ENGINE, command=command) as agent:
            await log_in(agent, admin)
            await add_user_with_groups(agent, "ana")
            assert "Successfully deleted 5 users" in await delete_staff_matching(agent, "user01")
            return agent


async def run_benchmark(harness):
    rows = []
    for name, command in harness.engine_commands.items():
        calls, characters, seconds = get_median_cost([await run_task(harness, command) for _ in range(3)])
        rows.append([name, calls, f"{characters:,}", f"{seconds:.2f}"])
    print_table(["Server", "Calls", "Characters of replies", "Seconds in tools"], rows)
