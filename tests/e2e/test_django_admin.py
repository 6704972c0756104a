from tests.support.admin_task import NEW_PASSWORD, add_user_with_groups, delete_staff_matching, log_in
from tests.support.django_admin import PASSWORD, start_admin


async def test_a_whole_task_by_refs_alone(agent, tmp_path):
    with start_admin(tmp_path, users=150) as admin:
        await log_in(agent, admin)
        await add_user_with_groups(agent, "ana")
        confirmation = await delete_staff_matching(agent, "user01")

    groups = admin.query(
        "select g.name from auth_group g join auth_user_groups m on m.group_id = g.id"
        " join auth_user u on u.id = m.user_id where u.username = 'ana' order by g.name"
    )
    assert groups == [("Auditors",), ("Editors",), ("Support",)]
    left = admin.query("select username from auth_user where username like 'user01%' order by username")
    assert left == [(f"user01{digit}",) for digit in "13579"]
    assert "Successfully deleted 5 users" in confirmation
    everything = "".join(agent.replies)
    assert len(everything) <= 35_000
    assert PASSWORD not in everything and NEW_PASSWORD not in everything
